"""Small pairs of classes, solved and certified many at a time.

A pair of a hundred points takes microseconds of arithmetic, and a `Problem` with its
`Solution` a millisecond of Python. Here the pairs are laid end to end instead.
"""

from typing import Any

import numpy as np
from scipy import sparse

from svmlib._compiled.layout import State, initial_state
from svmlib._core.arrays import EPS, Array, Indices, dense
from svmlib._core.dual import Stack
from svmlib._core.optimality import Conditions, make_feasible
from svmlib._core.threads import Team
from svmlib.certificate import Certificate
from svmlib.kernels._space import FeatureSpace
from svmlib.solvers.auto._choice import TINY, Settings, smo_aim
from svmlib.solvers.auto._engines import Engine, engine_for
from svmlib.solvers.auto._training import Earlier, Pair, PairFit, Training

# The pairs of a batch have about this many points, so its arrays stay in the cache.
_BATCH_POINTS = 2**14
# Their kernel matrices have about this many entries, so threads can share large pairs.
_BATCH_VALUES = 2**23
# Steps that take as long as the interior-point method's few milliseconds, and the
# steps a point that ordinary problems stay well under.
_STEPS, _STEPS_A_POINT = 30_000, 100
# The smallest fits are exact to the digits that a certificate shows, as if polished.
# One that is slow to get there is not worth loading numba for.
_EXACT, _TINY_STEPS_A_POINT = 1e-11, 30


def fit_in_batches(
    training: Training, settings: Settings, earlier: Earlier | None
) -> tuple[dict[Pair, PairFit], dict[Pair, PairFit]]:
    """Return the pairs that were solved, and those that were begun in vain."""
    used = np.flatnonzero(training.codes >= 0)
    X = training.X if used.size == training.codes.size else training.X[used]
    space = FeatureSpace(X, training.kernel)
    auto = settings.solver == "auto"
    if not (engine := auto and engine_for(training, space, settings.cache_size)):
        return {}, {}
    batches = _Batches(training, settings, earlier, used, space, engine)
    pairs, largest = list(training.pairs()), training.largest_pair
    size = 1 + min(_BATCH_POINTS // largest, _BATCH_VALUES // largest**2)
    room = int(settings.cache_size * 2**20 / engine.bytes_a_thread)
    with Team(max(1, min(settings.n_threads, room))) as team:
        team.run(
            lambda first: batches.fit(pairs[first : first + size], team),
            range(0, len(pairs), size),
        )
    return batches.solved, batches.begun


def unstarted_fits(
    training: Training, settings: Settings, pairs: list[Pair]
) -> list[PairFit]:
    """Return the fit at alpha = 0 for each pair, when the time has run out."""
    # With no score to tell them apart, a class's points are one with all their bounds.
    C = np.bincount(training.codes + 1, training.bounds)[1:][np.ravel(pairs)]
    stack = Stack(np.tile([-1.0, 1.0], len(pairs)), C, np.full(len(pairs), 2))
    zeros = np.zeros(len(pairs))
    conditions = Conditions(stack, np.zeros(C.size), np.zeros(C.size))
    certificates = _certificates(conditions, zeros, zeros, zeros, settings.tol)
    if training.nu is not None:  # alpha = 0 is not even feasible
        certificates = [Certificate(0.0, -np.inf, np.inf, 0.0, settings.tol)] * len(
            pairs
        )
    nothing = np.zeros(0, np.intp), zeros[:0], 0.0, None, np.inf
    stop = settings.solver, 0, "reached max_time", "max_time"
    return [PairFit._make((*nothing, each, *stop, 0.0)) for each in certificates]


class _Batches:
    """What the batches of one fit share. Rows are numbered within ``used``."""

    def __init__(
        self,
        training: Training,
        settings: Settings,
        earlier: Earlier | None,
        used: Indices,
        space: FeatureSpace,
        engine: Engine,
    ) -> None:
        self.training, self.settings, self.earlier = training, settings, earlier
        self.used, self.space, self.engine = used, space, engine
        self.codes, self.C = training.codes[used], training.bounds[used]
        self.by_class = self.codes.argsort(kind="stable")
        self.class_ends = training.class_sizes.cumsum()
        self.solved: dict[Pair, PairFit] = {}
        self.begun: dict[Pair, PairFit] = {}

    def fit(self, pairs: list[Pair], team: Team) -> None:
        settings = self.settings
        if settings.clock.spent():
            return
        rows, stack = self._stack(np.array(pairs, np.intp))
        edges = np.append(stack.starts, rows.size)
        state = initial_state(rows, stack.y, stack.C, self._start(pairs, rows, stack))
        aims, max_steps = self._limits(stack.sizes)
        steps, drift = np.zeros(len(pairs), np.intp), np.zeros(len(pairs))
        done = 0
        while done < len(pairs) and not (done and settings.clock.spent()):
            team.check()
            done = self.engine.improve(
                state, edges, aims, max_steps, steps, drift, done
            )
        if done < len(pairs):  # the others have no scores
            state = state.subset(np.arange(edges[done]))
            stack = Stack(state.target, stack.C[: edges[done]], stack.sizes[:done])

        fits = self._certify(stack, state, steps[:done], drift[:done])
        for pair, fit, aim in zip(pairs, fits, aims.tolist(), strict=False):
            solved = fit.certificate.converged and fit.certificate.kkt_violation <= aim
            (self.solved if solved else self.begun)[pair] = fit
        if settings.progress is not None:
            violation = max(fit.certificate.kkt_violation for fit in fits)
            settings.progress(int(steps.sum()), violation)

    def _stack(self, pairs: Indices) -> tuple[Indices, Stack]:
        """Return each pair's rows in their own order, end to end, and its problem."""
        classes = pairs.ravel()
        counts = self.training.class_sizes[classes]
        ends, sizes = counts.cumsum(), counts[::2] + counts[1::2]
        places = np.arange(ends[-1]) + (self.class_ends[classes] - ends).repeat(counts)
        apart = (np.arange(sizes.size) * self.used.size).repeat(sizes)
        rows = np.sort(self.by_class[places] + apart, kind="stable") - apart
        y = np.where(self.codes[rows] == pairs[:, 1].repeat(sizes), 1.0, -1.0)
        return rows, Stack(y, self.C[rows], sizes)

    def _start(self, pairs: list[Pair], rows: Indices, stack: Stack) -> Array:
        alpha = np.zeros(rows.size)
        if self.earlier is not None:
            for pair, start, size in zip(pairs, stack.starts, stack.sizes, strict=True):
                own = slice(start, start + size)
                before = self.earlier(*pair)[self.used[rows[own]]]
                alpha[own] = make_feasible(before, stack.y[own], stack.C[own])
        return alpha

    def _limits(self, sizes: Indices) -> tuple[Array, Indices]:
        """Return each pair's aim for the violation, and its most steps."""
        tol = self.settings.tol
        if self.used.size <= TINY:
            aims, steps = (
                np.full(sizes.size, min(tol, _EXACT)),
                _TINY_STEPS_A_POINT * sizes,
            )
        else:
            # A linear pair of any size would otherwise be polished.
            aims = smo_aim(tol, 0 * sizes if self.space.is_linear else sizes)
            steps = np.maximum(_STEPS, _STEPS_A_POINT * sizes)
        if self.settings.max_iter is not None:
            steps = steps.clip(max=min(self.settings.max_iter, steps.max()))
        return aims, steps

    @np.errstate(all="ignore")
    def _certify(
        self, stack: Stack, state: State, steps: Indices, drift: Array
    ) -> list[PairFit]:
        engine, rows = self.engine, state.rows
        conditions = Conditions(stack, stack.without_residue(state.beta), state.scores)
        alpha = np.abs(conditions.beta)
        b, norm = conditions.best_bias(), conditions.squared_norm()
        rounding = conditions.sum_rounding(engine.lengths[rows]) + drift
        if engine.error:
            rounding += engine.error * stack.total(alpha * engine.bounds[rows])
        support = np.flatnonzero(alpha)
        vectors, beta = rows[support], conditions.beta[support]
        edges = np.append(support.searchsorted(stack.starts), support.size)

        w: Any = [None] * b.size
        intercepts = b
        if self.training.wants_weights:
            shape, centre = (b.size, self.used.size), self.space.centre
            w = dense(
                sparse.csr_array((beta, vectors, edges), shape) @ self.space.centred
            )
            intercepts = b - w @ centre
            rounding += EPS * (np.abs(w) @ np.abs(centre))
        rounding += EPS * np.abs(intercepts)

        vectors, cuts = self.used[vectors], edges.tolist()
        columns = zip(
            map(slice, cuts, cuts[1:]),
            intercepts.tolist(),
            w,
            (1 / np.sqrt(np.maximum(norm, 0))).tolist(),
            _certificates(conditions, b, norm, rounding, self.settings.tol),
            steps.tolist(),
            strict=True,
        )
        return [
            PairFit(
                vectors[own], beta[own], bias, weights, margin, proof, "block", count
            )
            for own, bias, weights, margin, proof, count in columns
        ]


def _certificates(
    conditions: Conditions, b: Array, norm: Array, rounding: Array, tol: float
) -> list[Certificate]:
    evidence = np.array(conditions.evidence(b, norm, norm, rounding)).T.tolist()
    return [
        Certificate(p, d, violation, error, tol) for p, d, violation, error in evidence
    ]
