"""Reading the tables that come with the package."""

from importlib.resources import as_file, files

import numpy as np
from numpy.typing import NDArray


def read_bundled(name: str) -> NDArray[np.str_]:
    """Return the cells below the header of a CSV file, which may be gzipped."""
    with as_file(files("svmlib.datasets") / name) as path:
        return np.loadtxt(path, str, delimiter=",", skiprows=1, encoding="utf-8")
