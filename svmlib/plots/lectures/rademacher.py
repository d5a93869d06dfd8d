"""Figures for the lecture that proves the margin bound."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Circle
from numpy.typing import ArrayLike

from svmlib._core.arrays import Array
from svmlib.plots.marks import arrow
from svmlib.plots.style import ACCENT, GOLD, INK, MUTED, NEGATIVE, PURPLE, current


def largest_gap(x: ArrayLike, *, ax: Axes | None = None) -> Axes:
    """Draw each threshold's risk and empirical risk, and their largest difference."""
    ax, points = current(ax), np.sort(np.ravel(x))
    shares = np.arange(len(points) + 1) / len(points)
    ax.plot([0, 1], [0, 1], color=INK, ls="--", label="risk")
    edges = np.concatenate([[0], points, [1]])
    ax.stairs(shares, edges, baseline=None, color=ACCENT, lw=2, label="empirical risk")
    ax.plot(points, np.full(len(points), -0.04), "|", color=INK, label="the sample")
    i = np.argmax(points - shares[:-1])
    ends = [shares[i], points[i]]
    ax.plot([points[i]] * 2, ends, color=NEGATIVE, lw=4, solid_capstyle="butt")
    ax.text(points[i], ends[0] - 0.02, "$F$", ha="center", va="top", size=13)
    ax.set(xlabel="threshold $t$", ylabel="risk")
    return ax


def swapped_pairs(signs: ArrayLike, *, ax: Axes | None = None) -> Axes:
    """Draw a sample over its ghost sample, with the pairs of sign -1 exchanged."""
    ax, tosses = current(ax), np.ravel(signs)
    for i, sign in enumerate(tosses, start=1):
        real, ghost = (1, 0) if sign > 0 else (0, 1)
        for height, name, colour, dashes in [
            (real, f"$g_{i}$", ACCENT, "-"),
            (ghost, rf"$g^\prime_{i}$", PURPLE, "--"),
        ]:
            box = {"boxstyle": "round,pad=0.35", "fc": "white", "lw": 2}
            box |= {"ec": colour, "ls": dashes}
            ax.text(i, height, name, ha="center", va="center", size=13, bbox=box)
        ax.text(i, 1.6, f"${sign:+d}$", ha="center", va="center", size=12)
        if sign < 0:
            arrow((i, 0.28), (i, 0.72), both_ends=True, ax=ax)
    for level, name in [(1.6, "sign $s_i$"), (1, "sample"), (0, "ghost sample")]:
        ax.text(0.4, level, name, ha="right", va="center", size=12)
    ax.set(xlim=(-1.1, len(tosses) + 0.5), ylim=(-0.35, 1.85))
    ax.set_axis_off()
    return ax


def signed_sums(X: Array, signs: Array, *, ax: Axes | None = None) -> Axes:
    """Add the signed points head to tail for the first row of signs; dot the rest."""
    ax = current(ax)
    ends = signs @ X
    across, up = ends[1:].T
    ax.scatter(across, up, 10, MUTED, lw=0, alpha=0.6, label="$v$, for other signs")
    walk = np.vstack([[0, 0], np.cumsum(signs[0, :, None] * X, axis=0)])
    ax.plot(*walk.T, color=ACCENT, lw=1.3, label="the steps $s_i x_i$")
    arrow((0, 0), ends[0], "$v$", ax=ax)
    radius = np.linalg.norm(X, axis=1).max() * np.sqrt(len(X))
    ring = Circle((0, 0), radius, fill=False, ec=INK, ls="--", lw=1.3)
    ring.set_label(r"length $r\sqrt{l}$")
    ax.add_patch(ring)
    ax.set(aspect="equal", xlabel="$x_1$", ylabel="$x_2$")
    return ax


def ramp_between_steps(*, ax: Axes | None = None) -> Axes:
    """Draw the ramp loss between the count of errors and that of margin errors."""
    ax = current(ax)
    ax.plot([-1, 0, 1, 2], [1, 1, 0, 0], color=GOLD, lw=6, alpha=0.8, label="ramp loss")
    for edge, dashes, name in [(0, "-", r"$z \leq 0$"), (1, ":", r"$z < \Delta$")]:
        corners = [-1, edge, edge, 2], [1, 1, 0, 0]
        ax.plot(*corners, color=INK, ls=dashes, lw=1.6, label=f"1 if {name}")
    ax.set_xticks([0, 1], ["0", r"$\Delta$"])
    ax.set(xlabel="$z = y f(x)$", ylabel="loss", yticks=[0, 1], ylim=(-0.1, 1.1))
    return ax
