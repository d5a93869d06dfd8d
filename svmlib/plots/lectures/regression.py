"""Drawing for the lecture on regression and novelty. Provisional."""

from collections.abc import Callable
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from svmlib._core.arrays import Array
from svmlib.plots.style import ACCENT, GOLD, INK, MUTED, POSITIVE, PURPLE, current

Function = Callable[[Array], Array]


def fitted_curve(
    X: Array, y: Array, predict: Function, truth: Function, *, ax: Axes | None = None
) -> Axes:
    """Draw readings of one input, the curve behind them and a fit."""
    ax = current(ax)
    grid = np.linspace(X.min(), X.max(), 300)
    ax.scatter(X[:, 0], y, s=12, color=POSITIVE, linewidths=0, label="readings")
    ax.plot(grid, truth(grid), "--", color=MUTED, linewidth=1.4, label="true curve")
    ax.plot(grid, predict(grid[:, None]), color=INK, label="fit")
    ax.set_xlabel("$x$")
    return ax


def losses(epsilon: float, *, ax: Axes | None = None) -> Axes:
    """Draw the squared loss and the insensitive loss against the residual."""
    ax = current(ax)
    r = np.linspace(-2.5, 2.5, 201)
    ax.plot(r, r**2 / 2, "--", color=PURPLE, label="squared, $r^2/2$")
    insensitive = np.maximum(0, abs(r) - epsilon)
    ax.plot(r, insensitive, color=INK, label=r"$\max(0,\ |r| - \varepsilon)$")
    _mark_edges(ax, epsilon)
    ax.set(xlabel="residual $r$", ylabel="loss", yticks=[0])
    return ax


def supporting_lines(epsilon: float, *, ax: Axes | None = None) -> Axes:
    """Draw the insensitive loss over lines of slope 0, C / 2 and C that touch it."""
    ax = current(ax)
    r = np.linspace(-2, 2.5, 181)
    insensitive = np.maximum(0, abs(r) - epsilon)
    label = r"$C\,\max(0,\ |r| - \varepsilon)$"
    ax.plot(r, insensitive, color=INK, linewidth=4, alpha=0.35, label=label)
    for slope, name, style in (0, "0", ":"), (0.5, "C/2", "--"), (1, "C", "-."):
        line = slope * (r - epsilon)
        ax.plot(r, line, style, color=ACCENT, linewidth=1.5)
        ax.text(r[-1] + 0.08, line[-1], rf"$\beta = {name}$", va="center")
    _mark_edges(ax, epsilon)
    ax.set(xlabel="residual $r$", yticks=[0], xlim=(-2, 3.4), ylim=(-0.9, 2.2))
    return ax


def tube(
    X: Array, y: Array, predict: Function, epsilon: float, *, ax: Axes | None = None
) -> Axes:
    """Draw a fit with its tube, and join each point outside to the nearer edge."""
    ax = current(ax)
    grid = np.linspace(X.min() - 0.2, X.max() + 0.2, 300)
    curve, fitted = predict(grid[:, None]), predict(X)
    edges = curve - epsilon, curve + epsilon
    ax.fill_between(grid, *edges, color=POSITIVE, alpha=0.13, lw=0, label="tube")
    ax.plot(grid, curve, color=INK)
    nearest = np.clip(y, fitted - epsilon, fitted + epsilon)
    ax.vlines(X[:, 0], y, nearest, color=ACCENT, linewidth=2.2, label="loss")
    ax.scatter(X[:, 0], y, s=22, color=POSITIVE, zorder=3)
    ax.set(xlabel="$x$", ylabel="$y$")
    return ax


def kinds(places: Array, beta: Array, bound: float, *, ax: Axes | None = None) -> Axes:
    """Ring the free support vectors, and put a diamond round those at the bound."""
    ax = current(ax)
    at_bound = np.isclose(abs(beta), bound)
    for rows, marker, colour, size, label in [
        ((beta != 0) & ~at_bound, "o", INK, 90, "free"),
        (at_bound, "D", GOLD, 65, "at the bound"),
    ]:
        look: dict[str, Any] = {"marker": marker, "ec": colour, "fc": "none", "lw": 1.1}
        ax.scatter(places[rows, 0], places[rows, 1], size, label=label, **look)
    return ax


def staircase(
    residuals: Array, beta: Array, epsilon: float, C: float, *, ax: Axes | None = None
) -> Axes:
    """Draw each multiplier against its residual, on the steps of optimality."""
    ax = current(ax)
    far = 1.2 * max(abs(residuals).max(), epsilon)
    corners = [-far, -epsilon, -epsilon, epsilon, epsilon, far]
    ax.plot(corners, [-C, -C, 0, 0, C, C], color=MUTED, linewidth=1)
    ax.scatter(residuals, beta, s=30, color=POSITIVE, ec="white", zorder=3)
    _mark_edges(ax, epsilon)
    ax.set(xlabel="residual $r_i$", ylabel=r"$\beta_i$")
    ax.set_yticks([-C, 0, C], ["$-C$", "0", "$C$"])
    return ax


def shares(
    nus: Array, violations: Array, support: Array, *, ax: Axes | None = None
) -> Axes:
    """Draw the shares of margin violations and support vectors round nu."""
    ax = current(ax)
    ax.plot(nus, support, "o-", color=POSITIVE, label="support vectors")
    ax.plot([0, nus.max()], [0, nus.max()], "--", color=MUTED, label=r"$\nu$")
    ax.plot(nus, violations, "D-", color=GOLD, label="margin violations")
    ax.set(xlabel=r"$\nu$", ylabel="share of the sample")
    return ax


def accepted_region(X: Array, score: Function, *, ax: Axes | None = None) -> Axes:
    """Draw unlabelled points, and shade where their score is not negative."""
    ax = current(ax)
    low, high = X.min(axis=0) - 0.3, X.max(axis=0) + 0.3
    first, second = np.meshgrid(*np.linspace(low, high, 120).T)
    scores = score(np.column_stack([first.ravel(), second.ravel()]))
    grid = first, second, scores.reshape(first.shape)
    ax.contourf(*grid, levels=[0, np.inf], colors=POSITIVE, alpha=0.13)
    ax.contour(*grid, levels=[0], colors=INK, linewidths=1.3)
    ax.scatter(X[:, 0], X[:, 1], s=7, color=POSITIVE, linewidths=0, zorder=3)
    ax.set_aspect("equal")
    ax.set_axis_off()
    return ax


def _mark_edges(ax: Axes, epsilon: float) -> None:
    if epsilon > 0:
        ax.set_xticks([-epsilon, epsilon], [r"$-\varepsilon$", r"$\varepsilon$"])
