"""Print the tables of docs/performance.md, in Markdown."""

import argparse
import platform
from importlib.metadata import version
from importlib.util import find_spec

import joblib

from benchmarks import (
    first_fit,
    gaussian,
    linear,
    machines,
    measure,
    memory,
    problems,
    search,
    small,
    text,
)

SECTIONS = {
    "suite": gaussian.suite,
    "medium": gaussian.medium,
    "wide": gaussian.wide,
    "predict": gaussian.predict,
    "small": small.small,
    "first": first_fit.first_fit,
    "search": search.search,
    "linear": linear.linear,
    "text": text.text,
    "machines": machines.machines,
    "memory": memory.memory,
}


def main() -> None:
    """Run the sections named on the command line, or all of them."""
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument("sections", nargs="*", help=f"any of {', '.join(SECTIONS)}")
    parser.add_argument("--quick", action="store_true", help="skip the slowest runs")
    options = parser.parse_args()
    chosen, measure.quick = options.sections or list(SECTIONS), options.quick
    if unknown := set(chosen) - set(SECTIONS):
        parser.error(f"no section {min(unknown)}; choose from {', '.join(SECTIONS)}")
    packages = ["numpy", "numba", "scikit-learn"]
    if {"suite", "medium", "wide", "predict"} & set(chosen):
        if find_spec("sklearnex") is None:
            parser.error('a peer is missing; run pip install ".[bench]"')
        packages.append("scikit-learn-intelex")
    files = problems.FILES if {"suite", "predict", "linear"} & set(chosen) else ()
    if "text" in chosen:
        files += text.FILES
    try:
        for name in (*files, "spambase.csv") if "search" in chosen else files:
            problems.data_file(name)
    except FileNotFoundError as error:
        parser.error(str(error))

    versions = ", ".join(f"{name} {version(name)}" for name in packages)
    print(
        f"{joblib.cpu_count()} cores ({platform.machine()}), on which NumPy multiplies "
        f"float64 matrices at {2 * measure.product_rate() / 1e9:.0f} GFLOP/s. "
        f"Python {platform.python_version()}, {versions}."
        + (" Run with `--quick`." if measure.quick else "")
    )
    gaussian.warm_up()
    for name in chosen:
        section = SECTIONS[name]
        print(f"\n### {str(section.__doc__).rstrip('.')}\n\n{section()}", flush=True)


if __name__ == "__main__":
    main()
