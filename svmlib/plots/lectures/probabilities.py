"""Drawing for the lecture on scores and probabilities. Provisional."""

from collections.abc import Mapping
from itertools import cycle

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from svmlib._core.arrays import Array
from svmlib.plots.style import ACCENT, GOLD, INK, MUTED, NEGATIVE, POSITIVE, current

_LOOKS = ((INK, "o", "-"), (GOLD, "s", "--"), (ACCENT, "^", "-."))

Curves = Mapping[str, tuple[ArrayLike, ArrayLike]]


def score_histograms(f: Array, y: Array, *, ax: Axes | None = None) -> Axes:
    """Count the scores of gamma rays (+1) and hadrons (-1), between -3 and 3."""
    ax = current(ax)
    # Scores pile up at -1 and 1, so those are the middles of bins and not their edges.
    edges = np.linspace(-3.1, 3.1, 32)
    gamma, hadron = (np.histogram(f[y == label], edges)[0] for label in (1, -1))
    ax.stairs(gamma, edges, fill=True, color=POSITIVE, alpha=0.6, label="gamma rays")
    ax.stairs(hadron, edges, color=NEGATIVE, hatch="////", lw=1.5, label="hadrons")
    ax.set(xlabel="score $f$", ylabel="showers", xticks=range(-3, 4))
    return ax


def shares(named: Curves, xlabel: str, *, ax: Axes | None = None) -> Axes:
    """Draw the share of gamma rays in each group against the group's position."""
    ax = current(ax)
    for (name, curve), (colour, marker, dashes) in zip(named.items(), cycle(_LOOKS)):
        ax.plot(*curve, color=colour, marker=marker, ls=dashes, ms=4.5, label=name)
    ax.set(xlabel=xlabel, ylabel="share of gamma rays", ylim=(0, 1))
    ax.grid()
    return ax


def reliability_diagram(named: Curves, *, ax: Axes | None = None) -> Axes:
    """Draw observed shares against mean forecasts, over the diagonal."""
    ax = current(ax)
    ax.plot([0, 1], [0, 1], ":", color=MUTED, label="calibrated")
    shares(named, r"forecast $\hat p$", ax=ax).set(xlim=(0, 1), aspect="equal")
    return ax


def staircases(
    named: Curves, xlabel: str, ylabel: str, *, ax: Axes | None = None
) -> Axes:
    """Draw curves of one rate against another, in steps, in the unit square.

    Each value holds back to the point before it, as average precision counts it.
    """
    ax = current(ax)
    for (name, curve), (colour, _, dashes) in zip(named.items(), cycle(_LOOKS)):
        ax.step(*curve, where="pre", color=colour, ls=dashes, label=name)
    ax.set(xlabel=xlabel, ylabel=ylabel, xlim=(-0.02, 1.02), ylim=(-0.02, 1.02))
    ax.set_aspect("equal")
    ax.grid()
    return ax
