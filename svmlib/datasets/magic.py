"""Showers in the MAGIC telescope. Their credit and licence are in ``magic.txt``."""

import numpy as np
from numpy.typing import NDArray

from svmlib._core.arrays import Array
from svmlib.datasets._bundled import read_bundled


def load_magic() -> tuple[Array, NDArray[np.str_]]:
    """Return ten measurements of 10,000 simulated air showers, and their causes.

    A particle that strikes the atmosphere makes a flash, which the MAGIC telescope
    records as a roughly elliptical image. Astronomers want the flashes of gamma rays,
    and those of hadrons are background. The classes overlap, and a straight boundary
    does poorly. Gamma rays are 65% of the rows, though in the sky they are rare.

    The data come with the package. They are a random sample of those that R. K. Bock
    made, which the UCI Machine Learning Repository publishes under CC BY 4.0.

    Returns
    -------
    X : ndarray of shape (10000, 10)
        Not scaled. The columns are: 0 and 1, the ellipse's length and width; 2, the
        decimal logarithm of the amount of light; 3 and 4, the share of it in the
        two brightest pixels and in the brightest; 5, that pixel's offset along the
        long axis; 6 and 7, the cube roots of the third moments along the long and
        the short axis; 8, the angle in degrees between the long axis and the line to
        the camera's centre; 9, the distance from that centre. Lengths are in
        millimetres.
    particle : ndarray of shape (10000,)
        ``"gamma"`` or ``"hadron"``. The rows are distinct and in random order.

    Examples
    --------
    >>> X, particle = load_magic()
    >>> X.shape, np.unique(particle).tolist()
    ((10000, 10), ['gamma', 'hadron'])
    """
    table = read_bundled("magic.csv.gz")
    return table[:, :10].astype(float), table[:, 10]
