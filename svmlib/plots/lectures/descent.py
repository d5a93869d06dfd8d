"""Figures for the lecture on gradient descent, interpolation and embeddings."""

import numpy as np
from matplotlib.axes import Axes

from svmlib._core.arrays import Array
from svmlib.plots.data_space import hyperplane, points
from svmlib.plots.marks import arrow
from svmlib.plots.style import ACCENT, INK, MUTED, PURPLE, current


def line_beside_svm(
    X: Array, y: Array, w: Array, svm: Array, *, title: str, ax: Axes | None = None
) -> Axes:
    """Draw descent's line through the origin, over the SVM's band."""
    ax = points(X, y, ax=ax, s=22)
    hyperplane(svm, margins=True, label="SVM", ax=ax)
    hyperplane(w, color=PURPLE, lw=2.4, ls="-.", label="gradient descent", ax=ax)
    ax.set(title=title, xticks=[], yticks=[], xlabel="", ylabel="")
    return ax


def shortest_solution(x: Array, target: float, *, ax: Axes | None = None) -> Axes:
    """Draw the weights with ``w @ x = target``, and descent to them from two starts."""
    ax = current(ax)
    ax.set(xlim=(-1, 4), ylim=(-1, 3), aspect="equal", xlabel="$w_1$", ylabel="$w_2$")
    ax.set(xticks=range(-1, 5), yticks=range(-1, 4))
    hyperplane(x, -target, color=INK, label="exact fits", ax=ax)
    hyperplane([-x[1], x[0]], color=MUTED, lw=1, ls=":", label="span of $x$", ax=ax)
    for start, colour, marker, name in [
        (np.zeros(2), ACCENT, "o", "from 0"),
        (np.array([2.5, -0.5]), PURPLE, "s", "from elsewhere"),
    ]:
        end = start + (target - start @ x) * x / (x @ x)
        arrow(start, end, color=colour, ax=ax)
        ax.plot(*start, marker, color=colour, label=name)
    return ax


def cosines(rows: Array, n_classes: int, *, title: str, ax: Axes | None = None) -> Axes:
    """Shade the inner products of unit rows, which come in classes of equal size."""
    ax, edge = current(ax), n_classes + 0.5
    ax.imshow(rows @ rows.T, vmin=0, vmax=1, extent=(0.5, edge, edge, 0.5))
    ticks = range(1, n_classes + 1)
    ax.set(title=title, xticks=ticks, yticks=ticks, xlabel="class")
    return ax
