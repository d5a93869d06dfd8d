"""Fitting and predicting with the Gaussian kernel, against both peers."""

import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from typing import Any

import sklearn.svm
from scipy.stats import gmean

import svmlib
from benchmarks import measure, problems
from benchmarks.measure import table, timed
from benchmarks.problems import Task

OURS, LIBSVM, INTEL = "svmlib", "scikit-learn", "intelex"
# scikit-learn takes a millisecond or more for each.
_ROWS_PREDICTED = 2000


@dataclass
class Result:
    """One library on one task."""

    # Seconds, by the form of the input.
    fit: dict[str, float]
    predict: dict[str, float]
    model: Any


def _fastest(seconds: dict[str, float]) -> str:
    return min(seconds, key=seconds.__getitem__)


Comparison = list[tuple[Task, dict[str, Result]]]


def warm_up() -> None:
    """Have numba compile, or load, all that the timed fits and predictions call."""
    for task in problems.clusters(4500, 20, 2), problems.clusters(3000, 20, 4):
        svmlib.SVC(C=task.C).fit(task.X, task.y).predict(task.X)


def _compare(tasks: Iterable[Task]) -> Comparison:
    import sklearnex.svm

    libraries = {OURS: svmlib.SVC, LIBSVM: sklearn.svm.SVC, INTEL: sklearnex.svm.SVC}
    return [
        (task, {name: _run(name, make, task) for name, make in libraries.items()})
        for task in tasks
    ]


def _run(name: str, make: Callable[..., Any], task: Task) -> Result:
    print(f"{task.name}: {name}", file=sys.stderr)
    model = make(C=task.C, gamma=task.gamma, tol=1e-3, cache_size=1000)
    fit, predict = {}, {}
    # Each form is timed in full: a trial on a sample can pick the slower one.
    forms = measure.likelier_form if measure.quick else measure.both_forms
    for form, X in forms(task.X).items():
        fit[form], _ = timed(partial(model.fit, X, task.y))
        predict[form], _ = timed(partial(model.predict, X[:_ROWS_PREDICTED]))
    return Result(fit, predict, model)


_done: dict[Callable[[], Iterable[Task]], Comparison] = {}


def _compared(tasks: Callable[[], Iterable[Task]]) -> Comparison:
    if tasks not in _done:
        _done[tasks] = _compare(tasks())
    return _done[tasks]


def _speeds(comparison: Comparison, what: str) -> str:
    """Return the table of seconds, and of svmlib's lead over each peer."""
    rows, leads = [], []
    for task, results in comparison:
        by_form = {name: getattr(result, what) for name, result in results.items()}
        seconds = {name: min(times.values()) for name, times in by_form.items()}
        leads.append([seconds[peer] / seconds[OURS] for peer in (LIBSVM, INTEL)])
        cells = [
            f"{seconds[name]:.3g}" + (" (CSR)" if _fastest(times) == "CSR" else "")
            for name, times in by_form.items()
        ]
        rows.append([task.name, *cells, *(f"{lead:.1f}×" for lead in leads[-1])])
    rows.append(["geometric mean", "", "", "", *(f"{x:.1f}×" for x in gmean(leads))])
    header = [f"{name}, s" for name in (OURS, LIBSVM, INTEL)]
    header += [f"over {LIBSVM}", f"over {INTEL}"]
    return table(["problem", *header], rows)


def _fitting(comparison: Comparison) -> str:
    """Return the table of seconds, and how the objectives compare."""
    excess = min(
        (
            measure.dual_objectives(results[OURS].model, task.gamma)
            / measure.dual_objectives(results[LIBSVM].model, task.gamma)
        ).min()
        - 1
        for task, results in comparison
    )
    return (
        f"{_speeds(comparison, 'fit')}\n\nAt worst, svmlib's dual objective over "
        f"LIBSVM's, less 1, is {excess:+.0e}."
    )


def suite() -> str:
    """Fitting five public data sets."""
    return _fitting(_compared(problems.suite))


def medium() -> str:
    """Fitting generated problems of 5,000 to 30,000 rows."""
    return _fitting(_compared(problems.medium))


def wide() -> str:
    """Fitting dense data with 500 to 1,000 columns."""
    return _fitting(_compared(problems.wide))


def predict() -> str:
    """Predicting 2,000 rows."""
    if not _done:
        _compared(problems.suite)
    return _speeds(
        [row for comparison in _done.values() for row in comparison], "predict"
    )
