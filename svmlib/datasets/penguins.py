"""The Palmer penguins. Their credit and licence are in ``penguins.txt``."""

import numpy as np
from numpy.typing import NDArray

from svmlib._core.arrays import Array
from svmlib.datasets._bundled import read_bundled


def load_penguins() -> tuple[Array, NDArray[np.str_]]:
    """Return four measurements of 342 Antarctic penguins, and their species.

    The data come with the package. They were collected by Kristen Gorman and the
    Palmer Station Long Term Ecological Research programme, and published under CC0
    by Horst, Hill and Gorman.

    Returns
    -------
    X : ndarray of shape (342, 4)
        Bill length, bill depth and flipper length in millimetres, and body mass in
        grams.
    species : ndarray of shape (342,)
        ``"Adelie"``, ``"Chinstrap"`` or ``"Gentoo"``. The rows are grouped by
        species, so shuffle them before you split them.

    Examples
    --------
    >>> X, species = load_penguins()
    >>> X[0].tolist(), str(species[0])
    ([39.1, 18.7, 181.0, 3750.0], 'Adelie')
    """
    table = read_bundled("penguins.csv")
    return table[:, :4].astype(float), table[:, 4]
