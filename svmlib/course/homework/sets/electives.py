"""Homework 7: weighted ridge, strands, landmarks, calibration, quantiles and ν.

It is not called hw7, because that name belongs to instructors' own sets.
"""

from functools import partial

import numpy as np

from svmlib._core.arrays import Array
from svmlib.course.homework.checking import (
    LIBRARIES,
    Trial,
    as_array,
    as_number,
    close,
    expect,
    unpack,
)
from svmlib.course.homework.student import Student
from svmlib.kernels import Gaussian, Spectrum

_NO_SOLVER = (*LIBRARIES, "cvxopt", "scipy.optimize")
_PARTNERS = str.maketrans("ACGT", "TGCA")
_POSITIVES = 4
_HIGH_PRECISION, _LOW_PRECISION = 0.75, 0.45


def other_strand(sequence: str) -> str:
    """Return the same stretch of DNA as the opposite strand reads it.

    >>> other_strand("AACG")
    'CGTT'
    """
    return sequence.translate(_PARTNERS)[::-1]


def ranking_task(me: Student) -> tuple[int, int]:
    """Return your numbers of negatives and of wrongly ordered pairs, for question 5."""
    rng = me.rng("electives ranking")
    return int(rng.integers(20, 61)), int(rng.integers(12, 20))


def six_points(me: Student) -> tuple[Array, Array, float]:
    """Return your points, their labels and ν, for question 8."""
    rng = me.rng("electives six points")
    x = rng.integers(1, 5, 6).cumsum() + rng.integers(-12, 4)
    y = rng.choice([-1.0, 1.0]) * np.repeat([-1, 1], 3)
    order = rng.permutation(6)
    return x[order].astype(float), y[order], float(rng.choice([3, 5]) / 6)


def journeys(l: int, seed: int) -> tuple[Array, Array]:
    """Return the hours at which simulated journeys begin, and their minutes."""
    rng = np.random.default_rng(seed)
    hour = rng.uniform(6, 20, l)
    rush = np.exp(-((hour - 8.5) ** 2) / 2) + np.exp(-((hour - 17.5) ** 2) / 2)
    return hour[:, None], 20 + 10 * rush + (1 + 9 * rush) * rng.exponential(size=l)


def _curve(rng: np.random.Generator, l: int) -> tuple[Array, Array]:
    """Return a Gram matrix, and skewed targets that are far from centred."""
    X = rng.exponential(1.5, (l, 1))
    return Gaussian(0.8)(X), 5 + 2 * np.cos(X[:, 0]) + rng.exponential(size=l)


def _beta_and_bias(result: object, l: int) -> tuple[Array, float]:
    beta, b = unpack(result, "beta", "b")
    return as_array(beta, "β", [l]), as_number(b, "b")


# Question 1


def ridge_is_optimal_with_one_penalty(trial: Trial) -> None:
    """With equal penalties, the fit closes the duality gap."""
    K, y = _curve(trial.rng, 20)
    _closes_the_ridge_gap(trial, K, y, np.full(20, trial.rng.uniform(2, 8)))


def ridge_is_optimal_with_any_penalties(trial: Trial) -> None:
    """So it does with a penalty for each point, and with a singular Gram matrix."""
    K, y = _curve(trial.rng, 20)
    C = 10 ** trial.rng.uniform(-1, 1.5, 20)
    _closes_the_ridge_gap(trial, K, y, C)
    X = trial.rng.integers(0, 4, (20, 2)).astype(float)
    _closes_the_ridge_gap(trial, X @ X.T, y, C)


def _closes_the_ridge_gap(trial: Trial, K: Array, y: Array, C: Array) -> None:
    beta, b = _beta_and_bias(trial.call("weighted_ridge", K, y, C), len(y))
    residual = y - K @ beta - b
    expect(
        not close(beta, residual / C),
        "Your β_i is r_i / C_i. A large penalty must leave a small residual, so it is "
        "1 / C_i that joins the diagonal.",
    )
    # The only multipliers that can certify this fit. β itself need not be unique.
    alpha = C * residual
    cause = "Write the condition for b as one more row of the system."
    if close(b, y.mean()) or close(b, C @ y / C.sum()):
        cause = "Centring y does not find it: b depends on β too."
    elif np.ptp(C) > 0 and close(residual.sum(), 0):
        cause = "Your residuals add up to 0 unweighted: each point has its own C_i."
    expect(
        abs(alpha.sum()) <= 1e-4 * (1 + abs(alpha).sum()),
        f"b is not optimal: Σ C_i r_i is {alpha.sum():.4g}, and must be 0. {cause}",
    )
    primal = (beta @ K @ beta + alpha @ residual) / 2
    gap = (beta - alpha) @ K @ (beta - alpha) / 2
    expect(
        gap <= 1e-6 * (1 + primal),
        f"P = {primal:.5g} leaves a duality gap of {gap:.3g}. At the optimum "
        "w = Σ C_i r_i φ(x_i). Did you keep both halves in P?",
    )


# Question 2


def kernel_ignores_the_strand(trial: Trial) -> None:
    """The matrix is a Gram matrix, in which a string and its other strand are one."""
    strings = _strings(trial.rng)
    K = _strand_gram(trial, [*strings, *map(other_strand, strings)], 3)
    expect(
        close(K, K.T) and np.linalg.eigvalsh(K)[0] > -1e-8 * abs(K).max(),
        "The matrix is not symmetric and positive semidefinite, so it is no Gram "
        "matrix. Build each string's features, and take inner products.",
    )
    expect(
        close(K[: len(strings)], K[len(strings) :]),
        "A string and its other strand get different rows. The other strand is "
        "complemented and also read backwards.",
    )
    expect(np.linalg.matrix_rank(K) > 2, "The kernel hardly tells strings apart.")


def kernel_counts_both_strands(trial: Trial) -> None:
    """The values are the spectrum kernel's, summed over the strands."""
    strings = [*_strings(trial.rng), "AAAAAA", "AC"]
    both = [*strings, *map(other_strand, strings)]
    n = len(strings)
    for p in 1, 2, 4, 12:
        K = _strand_gram(trial, strings, p)
        wanted = Spectrum(p)(both).reshape(2, n, 2, n).sum(axis=(0, 2))
        i, j = np.unravel_index(abs(K - wanted).argmax(), K.shape)
        cause = "Count overlapping words too, up to the one that ends the string."
        if close(2 * K, wanted) or close(4 * K, wanted):
            cause = "Both strings bring both their strands, and nothing is averaged."
        expect(
            close(K, wanted),
            f"With p = {p}, {strings[i]} and {strings[j]} should give "
            f"{wanted[i, j]:g}, not {K[i, j]:g}. {cause}",
        )


def _strings(rng: np.random.Generator) -> list[str]:
    return ["".join(rng.choice(list("ACGT"), n)) for n in rng.integers(6, 16, 5)]


def _strand_gram(trial: Trial, strings: list[str], p: int) -> Array:
    shape = [len(strings)] * 2
    return as_array(trial.call("strand_gram", strings, p), "The Gram matrix", shape)


# Question 3


def features_project_onto_the_landmarks(trial: Trial) -> None:
    """K - ΦΦᵀ vanishes in the landmarks' rows, which with D columns settles ΦΦᵀ."""
    K, landmarks, features = _greedy_features(trial)
    rest = K - features @ features.T
    cause = "Take from each new column what the earlier features already explain."
    if close(features, K[:, landmarks]):
        cause = "These are plain columns of K, whose inner products are not K's."
    elif np.linalg.eigvalsh(rest)[0] > -1e-8:
        cause = "Divide by the distance from the span, not by its square."
    expect(
        close(rest[landmarks], 0),
        "ΦΦᵀ should equal K in the landmarks' rows, but is out by "
        f"{abs(rest[landmarks]).max():.3g}. {cause}",
    )


def each_landmark_is_the_farthest(trial: Trial) -> None:
    """No point is farther than a landmark from the span of the landmarks before it."""
    K, landmarks, _ = _greedy_features(trial)
    for count, chosen in enumerate(landmarks):
        Z = landmarks[:count]
        explained = K[Z] * np.linalg.solve(K[np.ix_(Z, Z)], K[Z])
        squares = K.diagonal() - explained.sum(axis=0)
        expect(
            close(squares[chosen], squares.max()),
            f"Landmark {count + 1} is point {chosen}, but point {squares.argmax()} is "
            "farther from the span of those before. The distances start at √K_ii, and "
            "change after every landmark.",
        )


def _greedy_features(trial: Trial) -> tuple[Array, list[int], Array]:
    l, D = 25, int(trial.rng.integers(5, 9))
    lengths = trial.rng.uniform(1.5, 2, l)
    K = np.outer(lengths, lengths) * Gaussian(1.5)(trial.rng.normal(size=(l, 3)))
    chosen, features = unpack(trial.call("greedy_features", K, D), "landmarks", "Phi")
    landmarks = as_array(chosen, "landmarks", [D])
    expect(
        len(set(landmarks) & set(range(l))) == D,
        f"The landmarks should be {D} different row numbers, from 0 to {l - 1}. Update "
        "the distances after each choice.",
    )
    return K, [int(i) for i in landmarks], as_array(features, "Phi", [l, D])


# Question 4


def calibration_is_optimal(trial: Trial) -> None:
    """With distinct scores, the probabilities meet the KKT conditions."""
    _is_isotonic_fit(trial, trial.rng.normal(size=80))


def calibration_is_optimal_with_ties(trial: Trial) -> None:
    """So they do when many scores are equal."""
    _is_isotonic_fit(trial, trial.rng.integers(-8, 9, 80) / 4)


def _is_isotonic_fit(trial: Trial, scores: Array) -> None:
    is_positive = trial.rng.random(len(scores)) < 1 / (1 + np.exp(-1.5 * scores))
    result = trial.call("isotonic", scores, 2.0 * is_positive - 1, forbid=_NO_SOLVER)
    given = as_array(result, "The probabilities", scores.shape)
    expect(
        close(given, given.clip(0, 1)),
        "Some probabilities are not between 0 and 1. The labels are ±1, but the "
        "targets are 0 and 1.",
    )
    order = scores.argsort()
    p, rises = given[order], np.diff(scores[order]) > 0
    steps = np.diff(p)
    if steps.min() < -1e-6:
        expect(
            np.diff(given).min() < 0,
            "The probabilities are sorted. Return them in the order of the scores "
            "that you were given.",
        )
    expect(
        close(steps[~rises], 0),
        "Equal scores have different probabilities. Start with one block for each "
        "distinct score.",
    )
    expect(
        steps.min() > -1e-6,
        "A higher score has a lower probability. A block that has just been pooled "
        "can be out of order with the one before it.",
    )
    # By stationarity, the multiplier of p_k <= p_(k+1) is this running sum.
    *multipliers, total = np.cumsum(is_positive[order] - p)
    expect(
        close(total, 0, 1e-4) and close(multipliers * steps, 0, 1e-4),
        "Some level is not the share of positives among the points that have it. "
        "When you pool two blocks, weight them by their sizes.",
    )
    expect(
        np.array(multipliers)[rises].min() > -1e-4,
        "A constraint has a negative multiplier: splitting its block there would fit "
        "better. Pool only blocks that are out of order.",
    )


# Question 5


def first_ranking_has_high_precision(trial: Trial) -> None:
    """It has the student's ROC area, and a high average precision."""
    precision = _average_precision(trial, "ranking_high")
    expect(
        precision >= _HIGH_PRECISION,
        f"Its average precision is {precision:.3f}, below {_HIGH_PRECISION}. Which "
        "positives can least afford a negative above them?",
    )


def second_ranking_has_low_precision(trial: Trial) -> None:
    """It has the same ROC area, and a low average precision."""
    precision = _average_precision(trial, "ranking_low")
    expect(
        precision <= _LOW_PRECISION,
        f"Its average precision is {precision:.3f}, above {_LOW_PRECISION}. Where does "
        "a negative spoil the precision of every positive?",
    )


def _average_precision(trial: Trial, name: str) -> float:
    negatives, wrong_pairs = ranking_task(trial.me)
    labels = trial.array(name, [None])
    expect(
        sorted(labels) == [-1] * negatives + [1] * _POSITIVES,
        f"{name} should hold {_POSITIVES} labels +1 and {negatives} labels -1.",
    )
    places, found = np.flatnonzero(labels > 0) + 1, np.arange(1, _POSITIVES + 1)
    pairs = int(np.sum(places - found))
    cause = "A negative makes one such pair with each positive after it."
    if pairs == _POSITIVES * negatives - wrong_pairs:
        cause = "The list starts with the highest score."
    expect(
        pairs == wrong_pairs,
        f"{name} has {pairs} pairs in the wrong order, not {wrong_pairs}. {cause}",
    )
    return float(np.mean(found / places))


# Question 7


def multipliers_solve_the_median_dual(trial: Trial) -> None:
    """With τ = 1/2, β is feasible and some b closes the gap."""
    K, y = _curve(trial.rng, 25)
    _solves_the_quantile_dual(trial, K, y, trial.rng.uniform(2, 6), 0.5)


def multipliers_solve_the_quantile_dual(trial: Trial) -> None:
    """So it is for a low τ and for a high one."""
    for tau in trial.rng.uniform([0.1, 0.7], [0.3, 0.9]):
        K, y = _curve(trial.rng, 25)
        _solves_the_quantile_dual(trial, K, y, trial.rng.uniform(2, 6), tau)


def bias_is_optimal_with_free_points(trial: Trial) -> None:
    """The bias closes the gap, whether several points are free or only one."""
    K, y = _curve(trial.rng, 25)
    C, tau = trial.rng.uniform([2, 0.1], [6, 0.9])
    _closes_the_quantile_gap(trial, K, y, C, tau)
    _closes_the_quantile_gap(trial, *_two_levels(trial.rng), 0.125, 0.825)


def bias_is_optimal_with_no_free_point(trial: Trial) -> None:
    """So it does when every multiplier is at a bound."""
    _closes_the_quantile_gap(trial, *_two_levels(trial.rng), 0.125, 0.8)


def _two_levels(rng: np.random.Generator) -> tuple[Array, Array]:
    """Return a Gram matrix, and targets with a gap that a small C cannot bridge."""
    K, _ = _curve(rng, 20)
    y = rng.uniform(0, 3, 20) + rng.uniform(5, 9)
    y[:4] += 5
    return K, y


def _solves_the_quantile_dual(
    trial: Trial, K: Array, y: Array, C: float, tau: float
) -> tuple[Array, float]:
    beta, b = _beta_and_bias(trial.call("fit_quantile", K, y, C, tau), len(y))

    def fits_the_box(share: float) -> bool:
        return close(beta, beta.clip(C * (share - 1), C * share), 1e-5)

    cause = "The slopes of the loss set the two ends of the box."
    if fits_the_box(1 - tau):
        cause = "The ends are swapped: above the curve, the loss has the slope Cτ."
    expect(
        fits_the_box(tau),
        f"With C = {C:.3g} and τ = {tau:.3g}, β runs from {beta.min():.3g} to "
        f"{beta.max():.3g}, and some of its lines are not under the loss. {cause}",
    )
    expect(
        close(beta.sum(), 0, 1e-5),
        f"Σ β_i is {beta.sum():.4g}. Unless it is 0, W bounds nothing: b is free.",
    )

    dual = y @ beta - beta @ K @ beta / 2
    least = min(_quantile_primal(K, y, C, tau, beta, g) for g in y - K @ beta)
    expect(
        close(dual, least, 1e-3),
        f"β is feasible, but W = {dual:.5g}, and no b brings P below {least:.5g}. "
        "Is your box too small? And cvxopt minimises, so hand it -W.",
    )
    return beta, b


def _closes_the_quantile_gap(
    trial: Trial, K: Array, y: Array, C: float, tau: float
) -> None:
    beta, b = _solves_the_quantile_dual(trial, K, y, C, tau)
    g, primal = y - K @ beta, partial(_quantile_primal, K, y, C, tau, beta)
    least = min(map(primal, g))
    room = np.minimum(C * tau - beta, beta - C * (tau - 1))
    cause = "It is the g_i = y_i - w·φ(x_i) of a free point."
    if close(b, g.mean(), 1e-3):
        cause = "You averaged over points at a bound, which are not on the curve."
    elif close(primal(-b), least, 1e-3):
        cause = "Its sign is wrong."
    elif close(b, np.quantile(g, tau)):
        cause = "np.quantile interpolates between two g_i, but b is a free point's."
    elif room.max() < C / 100:
        cause = "No point is free, so take b from the interval of question 6(b)."
    elif room.min() > 0:
        cause += " Your solver stops just inside the box, so a point can look free."
    expect(
        close(primal(b), least, 1e-3),
        f"β is optimal, but b = {b:.4g} is not: P = {primal(b):.5g}, where the best b "
        f"gives {least:.5g}. {cause}",
    )


def _quantile_primal(
    K: Array, y: Array, C: float, tau: float, beta: Array, b: float
) -> float:
    r = y - K @ beta - b
    return float(beta @ K @ beta / 2 + C * np.maximum(tau * r, (tau - 1) * r).sum())


# Question 8


def multipliers_solve_the_nu_dual(trial: Trial) -> None:
    """The multipliers are feasible, and some b and ρ close the gap."""
    x, y, nu = six_points(trial.me)
    alpha = trial.array("alpha_hand", y.shape)
    expect(
        close(alpha, alpha.clip(0, 1)),
        "Every α_i lies between 0 and 1. These are not the signed multipliers.",
    )
    sums = alpha[y > 0].sum(), alpha[y < 0].sum()
    expect(
        close(sums, nu * 3),
        f"The classes' multipliers add up to {sums[0]:.3g} and {sums[1]:.3g}. The two "
        "equalities give each class half of νl.",
    )
    w = float(alpha * y @ x)
    expect(
        close(_least_nu_primal(x, y, nu, w), -(w**2) / 2),
        f"α is feasible, but no b and ρ close the gap: |w| = {abs(w):.4g} is not the "
        "least possible. Which points should be filled first?",
    )


def bias_and_level_are_optimal(trial: Trial) -> None:
    """With w_hand, b_hand and rho_hand, the primal value is -w²/2 and cannot fall."""
    x, y, nu = six_points(trial.me)
    w, b, rho = map(trial.number, ("w_hand", "b_hand", "rho_hand"))
    least = _least_nu_primal(x, y, nu, w)
    expect(
        w != 0 and close(least, -(w**2) / 2),
        f"w = {w:.4g} is not optimal. It is Σ α_i y_i x_i, not divided by ρ.",
    )
    cause = "Each class has one free point, and there y f(x) = ρ."
    if close(rho, 1):
        cause = "The level is not 1 here: solve for it."
    elif close(_nu_primal(x, y, nu, w, -b, rho), least):
        cause = "The sign of b is wrong."
    found = _nu_primal(x, y, nu, w, b, rho)
    expect(close(found, least), f"P = {found:.5g}, but W = {least:.5g}. {cause}")


def _nu_primal(x: Array, y: Array, nu: float, w: float, b: float, rho: float) -> float:
    losses = np.maximum(0, rho - y * (w * x + b))
    return float(w**2 / 2 - nu * len(y) * rho + losses.sum())


def _least_nu_primal(x: Array, y: Array, nu: float, w: float) -> float:
    """P is piecewise linear in b and ρ, so try each of its corners."""
    return min(
        _nu_primal(x, y, nu, w, -(p + q) / 2, (p - q) / 2)
        for p in w * x[y > 0]
        for q in w * x[y < 0]
    )
