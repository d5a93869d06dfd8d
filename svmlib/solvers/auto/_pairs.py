"""One-against-one: solving a problem for every pair of classes."""

from dataclasses import replace

import numpy as np
from scipy import sparse

from svmlib._core.arrays import EPS, Array, Indices, Matrix
from svmlib._core.dual import BoxDual, NuClassification
from svmlib._core.optimality import make_feasible
from svmlib._core.threads import Team
from svmlib.kernels import Gaussian, Polynomial, Sigmoid
from svmlib.kernels._space import FeatureSpace
from svmlib.problem import space_of
from svmlib.separability import NotSeparableError
from svmlib.solvers._finish import Answer
from svmlib.solvers.auto._batch import fit_in_batches, unstarted_fits
from svmlib.solvers.auto._choice import Settings, resume, solve, solve_box
from svmlib.solvers.auto._training import Earlier, Pair, PairFit, Training
from svmlib.solvers.block._cache import most_bytes
from svmlib.solvers.block._sharing import class_gram

# A smaller fit takes milliseconds, most of them in Python, where threads take turns.
_MANY_POINTS = 1000
# With this many pairs a thread, little is lost while the last ones finish.
_PAIRS_A_THREAD = 3
# A class's matrix saves more than it costs once the share of a pair's points that are
# support vectors, times the number of classes, passes this.
_WORTH_SHARING = 0.5
# An error in the scores of this share of tol is not worth storing w to avoid.
_HARMLESS = 1e-6


def fit_pairs(
    training: Training, settings: Settings, earlier: Earlier | None = None
) -> list[PairFit]:
    """Fit every pair: in batches if they are small, and the others one by one."""
    pairs = list(training.pairs())
    fits, begun = fit_in_batches(training, settings, earlier)
    if left := [pair for pair in pairs if pair not in fits]:
        fits |= _fit_singly(training, settings, left, earlier, begun)
    if late := [pair for pair in left if pair not in fits]:
        for pair, fit in zip(
            late, unstarted_fits(training, settings, late), strict=True
        ):
            fits[pair] = begun.get(pair, fit)._replace(
                stopped=fit.stopped, stop_code=fit.stop_code
            )
    return [fits[pair] for pair in pairs]


def fit_box(
    rows: Indices, space: FeatureSpace, dual: BoxDual, settings: Settings
) -> PairFit:
    """Fit a machine that has no pairs, whose points are the given rows."""
    return _kept(solve_box(space, dual, settings), rows, space, wants_weights=True)


def _fit_singly(
    training: Training,
    settings: Settings,
    pairs: list[Pair],
    earlier: Earlier | None,
    begun: dict[Pair, PairFit],
) -> dict[Pair, PairFit]:
    """Fit the first pair, and as many others as there is time for."""
    first, *others = pairs
    fits = {first: _fit_pair(training, first, settings, earlier, begun.get(first))}
    # Other kernels run a user's code, or in BLAS, which has threads of its own.
    compiled = type(training.kernel) in (Gaussian, Polynomial, Sigmoid)
    grams: dict[int, Array] = {}
    cache_size, workers = settings.cache_size, 1
    if others and compiled and settings.n_points >= _MANY_POINTS:
        if fits[first].solver == "block" and _worth_sharing(
            training, first, fits[first]
        ):
            grams = _class_grams(training, settings)
            cache_size -= sum(K.nbytes for K in grams.values()) / 2**20
        if settings.solver == "auto":
            # A pair's cache steers its path, so it must not shrink with more threads.
            room = int(cache_size * 2**20 / most_bytes(training.largest_pair))
            workers = max(
                1, min(settings.n_threads, len(others) // _PAIRS_A_THREAD, room)
            )
    failures: dict[Pair, Exception] = {}

    with Team(workers) as team:

        def progress(steps: int, violation: float) -> None:
            team.check()
            if settings.progress is not None:
                settings.progress(steps, violation)

        shared_out = replace(
            settings,
            cache_size=cache_size,
            n_threads=settings.n_threads // workers,
            progress=progress,
        )

        def work(pair: Pair) -> None:
            # The error raised is the first pair's, whichever thread fails first.
            if settings.clock.spent() or any(other < pair for other in list(failures)):
                return
            own = replace(shared_out, class_grams=tuple(map(grams.get, pair)))
            try:
                fits[pair] = _fit_pair(training, pair, own, earlier, begun.get(pair))
            except ValueError as error:
                failures[pair] = error

        team.run(work, others)
    if failures:
        raise failures[min(failures)]
    return fits


def _worth_sharing(training: Training, pair: Pair, fit: PairFit) -> bool:
    n_points = training.class_sizes[list(pair)].sum()
    return bool(fit.rows.size * training.n_classes > _WORTH_SHARING * n_points)


def _class_grams(training: Training, settings: Settings) -> dict[int, Array]:
    """Return the Gram matrices of as many classes as fit in two thirds of the cache."""
    grams, room = {}, settings.cache_size * 2**20 * 2 / 3
    with Team(settings.n_threads) as team:
        for code in range(training.n_classes):
            rows = np.flatnonzero(training.codes == code)
            if 8 * rows.size**2 > room or settings.clock.spent():
                continue
            if (K := class_gram(training.kernel, training.X[rows], team)) is not None:
                grams[code], room = K, room - K.nbytes
    return grams


def _fit_pair(
    training: Training,
    pair: Pair,
    settings: Settings,
    earlier: Earlier | None,
    begun: PairFit | None,
) -> PairFit:
    rows, problem = training.problem(*pair)
    start = earlier and make_feasible(earlier(*pair)[rows], problem.y, problem.C)
    try:
        if training.nu is not None:
            dual = NuClassification(problem.y, problem.C, training.nu)
            found = solve_box(space_of(problem), dual, settings)
        # Under max_iter, the solver that finishes gets the whole allowance.
        elif begun is None or settings.max_iter is not None:
            found = solve(problem, settings, start)
        else:
            alpha = np.zeros(rows.size)
            alpha[rows.searchsorted(begun.rows)] = np.abs(begun.beta)
            found = resume(problem, settings, alpha)
            found = found._replace(n_iter=begun.n_iter + found.n_iter)
    except NotSeparableError as error:
        weights = np.zeros(training.codes.size)
        weights[rows] = error.weights
        raise NotSeparableError(weights, error.residual, error.point) from None
    return _kept(found, rows, space_of(problem), training.wants_weights)


def _kept(
    found: Answer, rows: Indices, space: FeatureSpace, wants_weights: bool
) -> PairFit:
    """Return what a model keeps of an answer whose points are the given rows."""
    support = np.flatnonzero(found.beta)
    return PairFit(
        rows[support],
        found.beta[support],
        float(found.biases.mean()),
        found.w if wants_weights else _indispensable_weights(found, space),
        found.margin,
        found.certificate,
        found.solver,
        found.n_iter,
        found.stopped,
        found.stop_code,
        space.concavity.size,
    )


def _indispensable_weights(found: Answer, space: FeatureSpace) -> Matrix | None:
    """Return w, as sparse as the data, unless the support vectors serve as well."""
    if found.w is None:
        return None
    unit = getattr(found.certificate, "unit", 1.0)
    lengths = np.sqrt(space.kernel.diagonal(space.X))
    mismatch = np.linalg.norm(space.X.T @ found.beta - found.w)
    error = lengths.max() * (mismatch + EPS * (np.abs(found.beta) @ lengths))
    if error <= _HARMLESS * found.certificate.tol * unit:
        return None
    return sparse.csr_array(found.w[None]) if sparse.issparse(space.X) else found.w
