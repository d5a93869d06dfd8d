"""Time and peak memory of large fits, each in a process of its own."""

import multiprocessing
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import svmlib
from benchmarks import measure, problems
from benchmarks.measure import table

_CACHE = 200


def peak_megabytes() -> float:
    # Linux only; the peak that getrusage gives would include the parent's.
    status = Path("/proc/self/status").read_text()
    return int(status.partition("VmHWM:")[2].split()[0]) / 1024


def _fit(n_points: int) -> tuple[float, int, float, float]:
    task = problems.clusters(n_points, 20, 2, C=1)
    model = svmlib.SVC(C=task.C, gamma=task.gamma, cache_size=_CACHE)
    model.fit(task.X[:3000], task.y[:3000])
    start = time.perf_counter()
    model.fit(task.X, task.y)
    seconds = time.perf_counter() - start
    return seconds, model.support_.size, task.X.nbytes / 2**20, peak_megabytes()


def memory() -> str:
    """Time and memory with 20 columns and the default cache of 200 MB."""
    rows = []
    for n_points in (20_000, 60_000 if measure.quick else 200_000):
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
            seconds, n_support, data, peak = process.submit(_fit, n_points).result()
        cells = [f"{n_support:,}", f"{seconds:.3g}", f"{data:.0f}", f"{peak:.0f}"]
        rows.append([f"{n_points:,}", *cells])
    header = [
        "points",
        "support vectors",
        "seconds",
        "data, MB",
        "peak of the process, MB",
    ]
    return table(header, rows)
