"""Drawing for the lecture on feature spaces. Provisional."""

from collections.abc import Callable, Sequence

import numpy as np
from matplotlib.axes import Axes

from svmlib._core.arrays import Array
from svmlib.plots.style import ACCENT, GOLD, INK, MUTED, current

_LETTERS = "ACGT"


def letter_shares(sequences: Sequence[str], *, ax: Axes | None = None) -> Axes:
    """Shade each letter at each position by the share of strings that have it there."""
    ax = current(ax)
    letters = np.array([list(sequence) for sequence in sequences])
    shares = [np.mean(letters == letter, axis=0) for letter in _LETTERS]
    extent = (0.5, letters.shape[1] + 0.5, len(_LETTERS) - 0.5, -0.5)
    ax.imshow(shares, cmap="Greys", vmin=0, vmax=1, extent=extent, aspect="auto")
    ax.set_yticks(range(len(_LETTERS)), _LETTERS)
    ax.set_xlabel("position")
    ax.tick_params(axis="y", length=0)
    return ax


def sum_of_bumps(x: Array, bumps: Array, *, ax: Axes | None = None) -> Axes:
    """Draw the columns of ``bumps``, and their sum."""
    ax = current(ax)
    terms = ax.plot(x, bumps, "--", color=MUTED, lw=1)
    terms[0].set_label(r"terms $\beta_i\,k(x_i, x)$")
    ax.plot(x, bumps.sum(axis=1), color=ACCENT, lw=2.4, label="their sum $w(x)$")
    ax.set_xlabel("$x$")
    return ax


def regression(
    x: Array, y: Array, grid: Array, truth: Array, fit: Array, *, ax: Axes | None = None
) -> Axes:
    """Draw noisy points, and the true and the fitted curve over ``grid``."""
    ax = current(ax)
    ax.plot(x, y, "o", color=INK, ms=3, label="data")
    ax.plot(grid, truth, "--", color=MUTED, lw=1.4, label="truth")
    ax.plot(grid, fit, color=ACCENT, label="kernel ridge")
    ax.set(xlabel="$x$", ylabel="$y$", ylim=(y.min() - 0.7, y.max() + 0.7))
    return ax


def approximation(
    axes: Sequence[Axes],
    kernel: Callable[[Array, Array], Array],
    features: Callable[[Array], Array],
    centres: Sequence[float],
    landmarks: Array | None = None,
) -> None:
    """Compare k(x, z) on a line with the features' inner product, a panel to each z."""
    x = np.linspace(-4, 6, 300)[:, None]
    for ax, centre in zip(axes, centres, strict=True):
        z = np.array([[centre]])
        ax.plot(x, kernel(x, z), "--", color=INK, label="kernel $k(x, z)$")
        ax.plot(x, features(x) @ features(z).T, color=ACCENT, label="approximation")
        if landmarks is not None:
            ax.plot(landmarks, 0 * landmarks, "^", color=GOLD, ms=8, label="landmarks")
        ax.set(title=f"$z = {centre:g}$", xlabel="$x$")
