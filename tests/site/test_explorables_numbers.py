"""The JavaScript's numbers, held against svmlib's on seeded problems."""

import json
import re
from pathlib import Path

import numpy as np
import pytest
from site_server import serve

from svmlib import SVR, NotSeparableError, Problem, bounds, datasets, geometry
from svmlib.capacity import shattering_test
from svmlib.certificate import check_optimality, check_svr
from svmlib.convex import check_kkt, conjugate
from svmlib.kernels import Gaussian, Linear, Polynomial
from svmlib.solvers import solve_dual
from svmlib.solvers.perceptron import run_perceptron

COURSE = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def run(browser):
    """Evaluate an expression in a module `m`, for each dictionary of variables."""
    with serve(COURSE / "book" / "_static" / "explorables") as url:
        page = browser.new_page()
        page.goto(url)

        def evaluate(module, expression, cases):
            # Playwright's own encoding of thousands of numbers is the slow part.
            script = f"""async (cases) => {{
                const m = await import("{url}{module}.js");
                const results = await Promise.all(JSON.parse(cases).map(
                    async ({{{", ".join(cases[0])}}}) => ({expression})));
                return JSON.stringify(results, (_, v) =>
                    typeof v === "number" && !isFinite(v) ? `@${{v}}` : v);
            }}"""
            text = page.evaluate(script, json.dumps(cases).replace("Infinity", "1e999"))
            return json.loads(re.sub(r'"@(-?Infinity|NaN)"', r"\1", text))

        yield evaluate


def points(X, y):
    rows = zip(np.asarray(X).tolist(), np.asarray(y).tolist(), strict=True)
    return [{"x": x, "y": label} for x, label in rows]


AWKWARD = [
    ([[0, 0], [2, 0], [0, 1]], [-1, 1, 1]),
    ([[1, 1], [1, -1], [-1, 1], [-1, -1]], [1, 1, -1, -1]),  # alpha is not unique
    ([[0, 0], [2, 0], [2, 1]], [-1, 1, 1]),  # on the margin, with no weight
    ([[1, 1], [1, -1], [-1, -1], [-1, 1]], [1, -1, 1, -1]),  # XOR
    ([[0, 0], [1, 1], [2, 2], [3, 3]], [1, 1, -1, -1]),  # in a row
    ([[0, 0], [1, 1], [2, 2]], [1, -1, 1]),  # in a row, and interleaved
    ([[1, 2], [1, 2], [3, 0], [3, 0]], [1, 1, -1, -1]),  # repeated
    ([[1, 2], [0, 0], [1, 2]], [1, 1, -1]),  # repeated, with opposite labels
    ([[0, 0], [0, 0]], [1, -1]),
    ([[-5, -4], [6, 5], [0.5, 0.55]], [1, 1, -1]),  # all but touching
]


def arrangements(count, grid):
    """The awkward cases, then random ones; a coarse grid makes repeats and rows."""
    found = [(np.array(X, float), np.array(y)) for X, y in AWKWARD]
    rng = np.random.default_rng(0)
    for k in range(count):
        step = [grid, 2][k % 2]
        X = np.round(rng.uniform(-4, 4, (rng.integers(3, 14), 2)) / step) * step
        scores = X @ rng.normal(size=2) + rng.normal(size=len(X)) * (k % 3)
        y = np.where(scores > np.median(scores), 1, -1)
        if abs(y.sum()) < len(y):
            found.append((X, y))
    return found


def hard_margin(X, y, kernel=None):
    try:
        return solve_dual(Problem(X, y, kernel=kernel), tol=1e-7)
    except NotSeparableError:
        return None


def test_widest_band_or_the_proof_that_there_is_none(run):
    cases = [*arrangements(60, 0.05), datasets.separable(100, margin=0.05)]
    bands = run("maths/svm", "m.widestBand(p)", [{"p": points(*c)} for c in cases])
    for (X, y), band in zip(cases, bands, strict=True):
        if (expected := hard_margin(X, y)) is None:
            assert band["status"] == "inseparable"
            weights = np.array(band["weights"])
            assert weights.min() >= 0 and np.count_nonzero(weights) <= 4
            for side in y > 0, y < 0:
                assert weights[side].sum() == pytest.approx(1)
                assert weights[side] @ X[side] == pytest.approx(
                    band["shared"], abs=1e-8
                )
        else:
            assert [*band["w"], band["b"], band["margin"]] == pytest.approx(
                [*expected.w, expected.b, expected.margin], rel=1e-6, abs=1e-6
            )
            assert check_optimality(Problem(X, y), band["alpha"], tol=1e-6).converged
    statuses = [band["status"] for band in bands]
    assert min(statuses.count("solved"), statuses.count("inseparable")) >= 15


def test_one_class_or_no_point_is_named(run):
    cases = [[], points([[1, 2]], [1]), points([[1, 2], [0, 0]], [-1, -1])]
    statuses = run("maths/svm", "m.widestBand(p).status", [{"p": p} for p in cases])
    assert statuses == ["one class"] * 3


def test_feasible_region(run):
    def area(corners):
        first, second = np.reshape(corners, (-1, 2)).T
        return abs(first @ np.roll(second, 1) - second @ np.roll(first, 1)) / 2

    cases = arrangements(40, 0.05)
    regions = run(
        "maths/plane",
        "m.feasibleRegion(p, {x: [-10, 10], y: [-10, 10]})",
        [{"p": points(*case)} for case in cases],
    )
    expected = [area(geometry.feasible_region(X, y, limit=10)) for X, y in cases]
    assert [area(region) for region in regions] == pytest.approx(expected, abs=1e-8)


KERNELS = {
    "m.linear": Linear(),
    "m.polynomial(2)": Polynomial(2, 1.0),
    "m.polynomial(5)": Polynomial(5, 1.0),
    "m.gaussian(0.04)": Gaussian(0.04),
    "m.gaussian(0.5)": Gaussian(0.5),
    "m.gaussian(1.5)": Gaussian(1.5),
}


@pytest.mark.parametrize("name", KERNELS)
def test_kernels_slack_and_class_weights(run, name):
    moons = datasets.moons(100, noise=0.3, seed=1)
    small = [(X / 3, y) for X, y in arrangements(0, 1)[:-1]]
    settings = [(moons, 0.01, 1), (moons, 3, 4), (moons, 1000, 0.5)]
    settings += [(case, C, 1) for case in small for C in (0.25, np.inf)]
    settings += [(datasets.rings(30), np.inf, 1)]
    cases = [(X, y, C * np.where(y > 0, weight, 1)) for (X, y), C, weight in settings]
    xs, ys = [-1.5, 0.0, 0.7], [-1.0, 0.4]
    models = run(
        "maths/svm",
        f"""((model) => ({{...model,
            grid: model.beta && [...m.scoreGrid(p, {name}, model, {xs}, {ys})]
        }}))(m.fit(p, {{kernel: {name}, C}}))""",
        [{"p": points(X, y), "C": C.tolist()} for X, y, C in cases],
    )
    nodes = [[first, second] for second in ys for first in xs]
    for (X, y, C), model in zip(cases, models, strict=True):
        problem = Problem(X, y, C, KERNELS[name])
        if model["status"] == "inseparable":
            assert np.isinf(C).all() and hard_margin(X, y, KERNELS[name]) is None
            continue
        expected = solve_dual(problem, tol=1e-7)
        assert check_optimality(problem, model["alpha"], model["b"], tol=1e-5).converged
        assert [model["primal"], model["dual"]] == pytest.approx(
            [expected.certificate.dual] * 2, rel=1e-6
        )
        close = {"rel": 1e-4, "abs": 1e-4}
        scores = expected.decision_function
        assert model["margins"] == pytest.approx(y * scores(X), **close)
        assert model["grid"] == pytest.approx(scores(nodes), **close)


def wave():
    x = np.linspace(-3, 3, 25)
    return x, (np.sinc(x) + 0.15 * np.random.default_rng(1).normal(size=25)).round(2)


@pytest.mark.parametrize(
    ("name", "kernel"),
    [("m.linear", Linear())]
    + [(f"m.gaussian({sigma})", Gaussian(sigma)) for sigma in (0.1, 0.7, 2)],
)
def test_tubes_are_optimal_at_the_ends_of_every_slider(run, name, kernel):
    rng = np.random.default_rng(0)
    crowd = rng.uniform([-3, -1], [3, 2], (120, 2)).round(1).T  # With repeats and ties.
    awkward = [([1, 1, 1], [0, 2, 2]), ([0, 1, 2], [0, 1, 2]), ([0, 0], [1, -1])]
    cases = [
        {"p": np.transpose(data).tolist(), "C": C, "epsilon": epsilon}
        for data in (wave(), crowd, *awkward)
        for C, epsilon in [(0.01, 0), (0.01, 0.3), (1, 0.15), (100, 0), (100, 1)]
    ]
    kernel_code = name.replace("m.", "svm.")
    models = run(
        "maths/regression",
        f"""await import(`${{location.href}}maths/svm.js`).then((svm) => {{
            const model = m.fitTube(p, {{kernel: {kernel_code}, C, epsilon}});
            return {{...model, between: [-0.4, 3.3].map(model.f)}};
        }})""",
        cases,
    )
    for case, model in zip(cases, models, strict=True):
        x, y = np.transpose(case.pop("p"))
        X, beta, b = x[:, None], model["beta"], model["b"]
        found = check_svr(X, y, beta, b, kernel=kernel, tol=1e-5, **case)
        assert found.converged, case
        assert [model["primal"], model["dual"]] == pytest.approx(
            [found.dual] * 2, rel=1e-6, abs=1e-7
        )
        expected = SVR(kernel=kernel, tol=1e-8, **case).fit(X, y).predict
        assert model["residuals"] == pytest.approx(y - expected(X), abs=1e-3)
        assert model["between"] == pytest.approx(expected([[-0.4], [3.3]]), abs=1e-3)


def test_the_tube_opens_on_the_lectures_readings(run):
    [rows] = run("samples", "m.sample(name).map(({x}) => x)", [{"name": "wave"}])
    np.testing.assert_allclose(rows, np.transpose(wave()))


def test_a_stopped_solver_brackets_the_optimum(run):
    X, y = datasets.moons(60, noise=0.3)
    problem = Problem(X, y, 3, Gaussian(0.5))
    models = run(
        "maths/svm",
        "m.fit(p, {kernel: m.gaussian(0.5), C: p.map(() => 3), progress})",
        [{"p": points(X, y), "progress": share} for share in (0, 0.2, 0.5, 0.8)],
    )
    optimum = solve_dual(problem, tol=1e-7).certificate.dual
    for model in models:
        assert model["status"] == "stopped"
        assert model["dual"] == pytest.approx(problem.dual_objective(model["alpha"]))
        assert model["dual"] < optimum < model["primal"]
    assert np.all(np.diff([model["dual"] for model in models]) > 0)


def test_a_problem_beyond_floating_point_is_not_called_solved_or_inseparable(run):
    case = {"p": points(*datasets.moons(100, noise=0.5))}
    expression = "m.fit(p, {kernel: m.gaussian(3)}).status"
    assert run("maths/svm", expression, [case]) == ["imprecise"]


def test_a_constant_score_is_told_from_a_faint_one(run):
    X, y = datasets.rings(60)
    settings = [(C, weight) for C in (0.01, 3, 3e4) for weight in (1, 1.5, 10)]
    cases = [
        {"p": points(X, y), "C": (C * np.where(y > 0, weight, 1)).tolist()}
        for C, weight in settings
    ]
    models = run("maths/svm", "m.fit(p, {C})", cases)
    assert [model["constant"] for model in models] == [False, True, True] * 3
    for model in models:
        assert model["constant"] == (np.linalg.norm(model["beta"] @ X) < 1e-6)


def test_contours_follow_the_level_and_keep_holes(run):
    grid = np.linspace(-3, 3, 61)
    ridge = -((np.hypot(*np.meshgrid(grid, grid)) - 1.5) ** 2)
    case = {"values": ridge.ravel().tolist(), "xs": grid.tolist()}
    [loops] = run("maths/contours", "m.contours(values, xs, xs, -0.25)", [case])
    for loop, radius in zip(sorted(loops, key=len), [1, 2], strict=True):
        assert np.linalg.norm(loop, axis=1) == pytest.approx(radius, abs=0.01)
        sides = np.linalg.norm(loop - np.roll(loop, 1, axis=0), axis=1)
        assert sides.sum() == pytest.approx(2 * np.pi * radius, rel=0.01)


def test_perceptron_makes_the_same_updates_under_the_same_bound(run):
    # Quarters add exactly, so both languages agree on which scores are zero.
    cases = [(np.round(4 * X) / 4, y) for X, y in arrangements(30, 0.25)]
    cases.append((np.array([[1.0, 2.0], [-3.0, -1.0]]), np.array([1, 1])))
    results = run(
        "maths/perceptron",
        "{...m.runPerceptron(p), bound: m.mistakeBound(p).bound}",
        [{"p": points(*case)} for case in cases],
    )
    for (X, y), result in zip(cases, results, strict=True):
        expected = run_perceptron(X, y, constant=1, keep_history=True)
        assert result["status"].replace("out of passes", "max_iter") == expected.status
        assert result["history"][1:] == [
            {"row": row, "w": w.tolist(), "b": b} for row, w, b in expected.history
        ]
        if (band := hard_margin(X, y) if y.min() < y.max() else None) is None:
            assert result["bound"] is None
        else:
            bound = geometry.mistake_bound(X, y, band.w, band.b, constant=1)
            assert result["bound"] == pytest.approx(bound, rel=1e-6)
    assert {"separated", "cycle"} <= {result["status"] for result in results}


@pytest.mark.parametrize(
    ("name", "F"),
    [
        ("parabola", lambda x: x**2 / 2),
        ("hinge", lambda x: np.maximum(0, 1 - x)),
        ("exponential", np.exp),
        ("well", lambda x: (x**2 - 1) ** 2),
    ],
)
def test_conjugate(run, name, F):
    slopes = np.arange(-12, 13) / 4
    cases = [{"s": s} for s in slopes.tolist()]
    values = run("maths/conjugate", f"m.conjugate('{name}', s).value", cases)
    expected = conjugate(F, slopes, np.linspace(-20, 5, 25_001)).values
    assert values == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize("count", [1, 2])
def test_kkt(run, count):
    constraints = [{"normal": [1, 1], "offset": -2}, {"normal": [-1, 0], "offset": 3}][
        :count
    ]
    functions = [lambda x, c=c: x @ c["normal"] + c["offset"] for c in constraints]
    rng = np.random.default_rng(0)
    minima = [[1, 1], [3, -1], [3.4, -2], [0.1, 1.9], *rng.uniform(-2, 5, (40, 2))]
    cases = [{"p": list(p), "constraints": constraints} for p in minima]
    results = run("maths/kkt", "m.minimise(p, constraints)", cases)
    for p, result in zip(minima, results, strict=True):
        report = check_kkt(
            lambda x, p=p: (x - p) @ (x - p) / 2, result["x"], inequalities=functions
        )
        assert max(report.stationarity, report.feasibility) < 1e-6
        assert result["alpha"] == pytest.approx(report.alpha, abs=1e-6)
        assert result["values"] == pytest.approx(report.inequalities, abs=1e-9)
    assert len({tuple(np.sign(result["alpha"])) for result in results}) == 2**count


def test_shattering(run):
    rng = np.random.default_rng(0)
    turns = np.pi / 2 + 2 * np.pi * np.arange(3) / 3
    triangle = np.column_stack([np.cos(turns), np.sin(turns)])
    games = [
        (triangle, 0.75),
        (triangle, 0.76),
        ([[0, 1], [0, -1]], 1),
        ([[0, 0]], 1.2),
    ]
    games += [([[-1, 0], [0, 0], [1, 0]], 0), ([[0.5, 0], [0.5, 0]], 0)]
    games += [
        (rng.uniform(-0.7, 0.7, (n, 2)).round(2), margin)
        for n in (2, 3, 3, 3, 4, 6)
        for margin in (0, 0.1, 0.3)
    ]
    results = run(
        "maths/shattering",
        "m.labellings(xs, margin).map(({margin, survives}) => [margin, survives])",
        [{"xs": np.asarray(X).tolist(), "margin": margin} for X, margin in games],
    )
    for (X, margin), result in zip(games, results, strict=True):
        expected = shattering_test(X, margin=margin)
        margins, survives = zip(*result, strict=True)
        assert len(result) == 2 ** len(X)
        assert all(survives) == expected.shattered
        assert min(margins) == pytest.approx(expected.margin)


def test_margin_dimensions(run):
    margins = [k / 100 for k in range(1, 121)]
    expression = "[m.ceilingBound(margin), m.exactDimension(margin)]"
    assert run("maths/shattering", expression, [{"margin": m} for m in margins]) == [
        [
            bounds.gap_tolerant_dimension(1, margin, 2),
            bounds.exact_gap_tolerant_dimension(1, margin, 2),
        ]
        for margin in margins
    ]


@pytest.mark.parametrize(
    ("name", "data", "scale"),
    [
        ("moons", datasets.moons(60, noise=0.18, seed=1), 1),
        ("noisyMoons", datasets.moons(100, noise=0.3, seed=1), 1),
        ("rings", datasets.rings(60), 0.7),
        ("xor", datasets.xor(60), 0.8),
        ("rare", datasets.blobs(80, distance=2.5, positive_fraction=0.125), 0.5),
    ],
)
def test_samples_are_the_librarys(run, name, data, scale):
    expression = "m.sample(name).map(({x, y}) => [...x, y])"
    [rows] = run("samples", expression, [{"name": name}])
    expected = np.column_stack([scale * data[0], data[1]])
    np.testing.assert_allclose(rows, expected, atol=5e-4)


@pytest.mark.parametrize("lecture", ["01_perceptron", "03_primal", "06_dual"])
def test_the_twelve_points_are_the_lectures(run, lecture):
    [twelve] = run("samples", "m.sample(name)", [{"name": "twelve"}])
    notebook = json.loads((COURSE / "lectures" / f"{lecture}.ipynb").read_bytes())
    text = "".join(line for cell in notebook["cells"] for line in cell["source"])
    if moved := re.search(r"(?m)^first = (.*)$", text):  # A place to change.
        text = text.replace("first,", f"{moved[1]},")
    listed = "".join(f"{point['x']}," for point in twelve)
    assert "".join(listed.split()) in "".join(text.split())
    assert [point["y"] for point in twelve] == [1, -1] * 6
