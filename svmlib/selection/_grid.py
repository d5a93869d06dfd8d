"""Fitting and scoring a grid of C and sigma on every split, on any joblib backend."""

from itertools import product
from typing import Any

import numpy as np
from joblib import effective_n_jobs
from sklearn.base import clone
from sklearn.pipeline import Pipeline
from sklearn.utils.parallel import Parallel, delayed

from svmlib._compiled.table import tabulate
from svmlib._core.arrays import Array, Indices, Matrix, as_matrix, row_numbers
from svmlib._core.threads import thread_count
from svmlib.kernels import Gaussian
from svmlib.solvers.auto import SMALL

Split = tuple[Indices, Indices]

# Between two steps of the bar every worker waits for the slowest, so a step holds
# several tasks for each.
_TASKS_A_WORKER = 6
# A fit computes a third or so of the kernel matrix, so this many earn all of it.
_WORTH_SHARING = 3


def score_grid(
    model: Pipeline,
    X: Matrix,
    y: Any,
    splits: list[Split],
    Cs: Array,
    sigmas: Array,
    scorer: Any,
    n_jobs: int | None,
    bar: Any,
) -> Array:
    """Return training and validation scores, of shape (2, Cs, sigmas, splits).

    Where the kernel matrix fits in the model's cache, a task is all values of C for
    one sigma and one split, and computes that matrix once. Otherwise it is one fit.
    """
    sizes = [train.size for train, _ in splits]
    fits_in_cache = 8 * max(sizes) * y.size <= model["svc"].cache_size * 2**20
    shared = Cs.size >= _WORTH_SHARING and min(sizes) > SMALL and fits_in_cache
    runs = [slice(None)] if shared else [slice(c, c + 1) for c in range(Cs.size)]
    tasks = list(product(runs, range(sigmas.size), range(len(splits))))
    step = len(tasks) if bar.disable else _TASKS_A_WORKER * effective_n_jobs(n_jobs)

    scores = np.empty((2, Cs.size, sigmas.size, len(splits)))
    with Parallel(n_jobs) as parallel:
        for start in range(0, len(tasks), step):
            batch = tasks[start : start + step]
            results = parallel(
                delayed(_score_run)(model, X, y, splits[k], Cs[run], sigmas[s], scorer)
                for run, s, k in batch
            )
            for (run, s, k), result in zip(batch, results, strict=True):
                scores[:, run, s, k] = result
                bar.update(result.shape[1])
    return scores


def _score_run(
    model: Pipeline,
    X: Matrix,
    y: Any,
    split: Split,
    Cs: Array,
    sigma: float,
    scorer: Any,
) -> Array:
    """Return the training and the validation scores at each of these values of C."""
    model, rows, n_training = clone(model), np.concatenate(split), split[0].size
    scaler, svc = model["scale"], model["svc"].set_params(gamma=0.5 / sigma**2)
    X, y = X[rows], y[rows]
    if scaler != "passthrough":
        X = scaler.fit(X[:n_training]).transform(X)
    if Cs.size > 1:
        kernel = tabulate(Gaussian(sigma), as_matrix(X), n_training, thread_count(None))
        X, svc.kernel = row_numbers(0, rows.size), kernel
    sets = (X[:n_training], y[:n_training]), (X[n_training:], y[n_training:])
    scores = np.empty((2, Cs.size))
    for column, C in zip(scores.T, Cs.tolist(), strict=True):
        svc.set_params(C=C).fit(*sets[0])
        column[:] = [scorer(svc, *each) for each in sets]
    return scores
