"""Time a redraw of each live figure in the built site, in Chromium."""

import argparse
import shutil
import statistics
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from playwright.sync_api import Page, sync_playwright

from benchmarks.measure import table
from svmlib import datasets

REDRAWS = 20

# A change of state, the solver, the drawing, and then the frame that shows it.
REDRAW = """async (k) => {
    const {card} = document.querySelector(".explorable"), {state} = card;
    const shift = k % 2 ? -0.25 : 0.25;
    card.change(() => {
        if (state.points) state.points[0].x[0] += shift;
        else if (state.p) state.p[0] += shift;
        else state.s += shift;
    });
    await new Promise(requestAnimationFrame);
    await new Promise((resolve) => setTimeout(resolve));
}"""
SET_UP = """(changes) => {
    const root = document.querySelector(".explorable");
    root.scrollIntoView({behavior: "instant"});
    root.card.change(() => Object.assign(root.card.state, changes));
}"""


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *args: Any) -> None:
        pass


def as_points(X: Any, y: Any) -> dict[str, Any]:
    rows = zip(X.tolist(), y.tolist(), strict=True)
    return {"points": [{"x": x, "y": label} for x, label in rows]}


def cases() -> dict[str, dict[str, dict[str, Any]]]:
    """For each page, the states to time. Each builds on the one before it."""
    apart = as_points(*datasets.separable(100, margin=0.3))
    mixed = as_points(*datasets.blobs(100, distance=1))
    inf = float("inf")
    return {
        "01_perceptron": {
            "perceptron, 100 separable points": apart | {"step": inf},
            "perceptron, 100 mixed points, 1,000 passes": mixed,
        },
        "03_primal": {
            "margin, 100 separable points": apart,
            "margin, 100 mixed points": mixed,
        },
        "04_convexity": {"conjugate, all slopes traced": {"swept": [-3, 3]}},
        "05_kkt": {"KKT, two constraints": {"count": 2, "p": [3.4, -2]}},
        "09_slack": {
            "playground, 100 points, σ = 0.5, C = 3": {},
            "playground, 100 points, σ = 0.04, C = 3": {"sigma": 0.04},
            "playground, 100 points, σ = 1.5, hard margin": {"sigma": 1.5, "C": inf},
            "playground, 100 points, degree 5, C = 0.01": {
                "kind": "polynomial",
                "degree": 5,
                "C": 0.01,
            },
        },
        "13_margin_and_srm": {
            "shattering, 6 points (its most)": as_points(*datasets.xor(6)),
        },
        "18_regression_and_novelty": {
            "tube, 25 points": {},
            "tube, 100 scattered points, C = 100": mixed | {"C": 100},
        },
    }


def redraw_times(tab: Page, changes: dict[str, Any]) -> list[float]:
    """Return the CPU time of the page's main thread for each redraw, in ms."""
    devtools = tab.context.new_cdp_session(tab)
    devtools.send("Performance.enable", {"timeDomain": "threadTicks"})

    def clock() -> float:
        metrics = devtools.send("Performance.getMetrics")["metrics"]
        return 1000 * next(m["value"] for m in metrics if m["name"] == "ThreadTime")

    tab.evaluate(SET_UP, changes)
    tab.evaluate("new Promise(requestAnimationFrame)")
    times = []
    for k in range(REDRAWS):
        start = clock()
        tab.evaluate(REDRAW, k)
        times.append(clock() - start)
    devtools.detach()
    return times


def main() -> None:
    """Print the table of docs/explorables.md."""
    parser = argparse.ArgumentParser(
        "python -m benchmarks.explorables", description=__doc__
    )
    parser.add_argument("site", nargs="?", type=Path, default="book/_build/html")
    site = parser.parse_args().site
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if chromium is None:
        parser.error("there is no chromium on PATH")
    if not (site / "index.html").is_file():
        parser.error(f"there is no site in {site}; `make book` builds it")

    handler = partial(QuietHandler, directory=str(site))
    server = ThreadingHTTPServer(("127.0.0.1", 0), handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    rows = []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=chromium, args=["--disable-gpu"]
        )
        tab = browser.new_page(viewport={"width": 1280, "height": 900})
        tab.set_default_timeout(120_000)
        for page, states in cases().items():
            tab.goto(f"http://127.0.0.1:{server.server_port}/lectures/{page}.html")
            tab.wait_for_selector(".ex-picture svg")
            tab.evaluate("MathJax.startup.promise")
            for name, changes in states.items():
                times = redraw_times(tab, changes)
                rows.append(
                    [name, f"{statistics.median(times):.0f}", f"{max(times):.0f}"]
                )
        print(f"Chromium {browser.version}, {REDRAWS} redraws each.\n")
    server.shutdown()
    print(table(["figure", "median, ms", "slowest, ms"], rows))


if __name__ == "__main__":
    main()
