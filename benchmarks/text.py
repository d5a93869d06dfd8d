"""LinearSVC against LIBLINEAR, on text and on other problems that suit them."""

import multiprocessing
import sys
import warnings
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd
from sklearn import svm
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_extraction.text import TfidfVectorizer

import svmlib
from benchmarks import measure, problems
from benchmarks.measure import table, timed
from benchmarks.memory import peak_megabytes
from svmlib._core.arrays import Array, Matrix
from svmlib.datasets import load_banking

FILES = ("a9a", "banking77.csv")
_MAKERS = (svmlib.LinearSVC, partial(svm.LinearSVC, random_state=0))


def _tasks() -> Iterator[tuple[str, Matrix, Array, tuple[float, ...]]]:
    texts, intents = pd.read_csv(problems.data_file("banking77.csv")).to_numpy().T
    y = pd.factorize(intents)[0]
    for name, longest in ("words", 1), ("words and pairs", 2):
        X = TfidfVectorizer(ngram_range=(1, longest)).fit_transform(texts)
        yield f"BANKING77, {name}", X, y, (1,)
    prices = (0.01, 0.1) if measure.quick else (0.01, 0.1, 1, 100)
    yield "a9a", *problems.libsvm_data("a9a"), prices
    embeddings, _, intents = load_banking()
    yield "770 embeddings", embeddings[::2], intents[::2], (1, 100)


def _extra_megabytes(model: Any, X: Matrix, y: Array) -> float:
    """Return what a fit adds to a new process's peak, once its code is loaded."""
    warnings.simplefilter("ignore")
    model.fit(X[::5], y[::5] == y[0])
    Path("/proc/self/clear_refs").write_text("5")  # the peak starts again from here
    before = peak_megabytes()
    model.fit(X, y)
    return peak_megabytes() - before


def text() -> str:
    """`LinearSVC` against scikit-learn's (LIBLINEAR), both with their defaults."""
    times, sizes, spawn = [], [], multiprocessing.get_context("spawn")
    for name, X, y, prices in _tasks():
        for C in prices:
            for loss in "squared_hinge", "hinge":
                print(f"{name}: {loss}, C = {C}", file=sys.stderr)
                times.append([name, loss, f"{C}", *_compare(X, y, loss=loss, C=C)])
        row = [name, f"{X.shape[0]:,} × {X.shape[1]:,}", f"{X.size:,}"]
        for make in _MAKERS:
            with ProcessPoolExecutor(1, spawn) as process:
                extra = process.submit(_extra_megabytes, make(), X, y).result()
            row.append(f"{extra:.0f}")
        sizes.append(row)
    header = ["problem", "loss", "C", "svmlib, s", "LIBLINEAR, s", "ratio"]
    header += ["svmlib's relative gap", "LIBLINEAR's"]
    columns = ["problem", "shape", "entries", "svmlib's fit, MB", "LIBLINEAR's"]
    return f"{table(header, times)}\n\n{table(columns, sizes)}"


def _compare(X: Matrix, y: Array, **options: Any) -> list[str]:
    seconds, gaps = [], []
    for make in _MAKERS:
        with warnings.catch_warnings():
            # LIBLINEAR often runs out of iterations; its gap shows the cost.
            warnings.simplefilter("ignore", ConvergenceWarning)
            taken, model = timed(partial(make(**options).fit, X, y), enough=2.0)
        proof = svmlib.certify(model, X, y)
        seconds.append(taken)
        gaps.append(max(each.relative_gap for each in proof.pairs or [proof]))
    figures = [*seconds, seconds[1] / seconds[0]]
    return [f"{x:.2g}" for x in figures] + [f"{gap:.0e}" for gap in gaps]
