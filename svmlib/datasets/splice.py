"""Splice junctions in primate DNA. Their credit and licence are in ``splice.txt``."""

import numpy as np
from numpy.typing import NDArray

from svmlib.datasets._bundled import read_bundled


def load_splice() -> tuple[NDArray[np.str_], NDArray[np.str_]]:
    """Return 2,990 distinct strings of DNA, and what lies in the middle of each.

    A cell cuts the introns out of its copy of a gene and joins the exons. The task
    is to say whether such a cut falls between letters 30 and 31 of a string.

    The data come with the package. Towell, Noordewier and Shavlik took them from
    GenBank, and the UCI Machine Learning Repository publishes them under CC BY 4.0.

    Returns
    -------
    sequences : ndarray of shape (2990,)
        Strings of 60 letters, each A, C, G or T.
    kind : ndarray of shape (2990,)
        ``"donor"`` where an intron starts, ``"acceptor"`` where one ends, or
        ``"neither"``. The rows are grouped by kind, so shuffle them before you split
        them.

    Examples
    --------
    >>> sequences, kind = load_splice()
    >>> sequences[0][24:30], sequences[0][30:36], str(kind[0])
    ('GAGCAG', 'GTCTGT', 'donor')
    """
    table = read_bundled("splice.csv")
    return table[:, 0], table[:, 1]
