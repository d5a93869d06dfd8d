"""The live figures in the built site, worked as a reader works them."""

import re
from pathlib import Path

import numpy as np
import pytest
from explorable_reader import DESKTOP, PHONE, Reader

# Each page, and its figure.
PAGES = {
    "01_perceptron": "perceptron",
    "03_primal": "margin",
    "04_convexity": "conjugate",
    "05_kkt": "kkt",
    "06_dual": "margin",
    "08_gaussian_kernel": "playground",
    "09_slack": "playground",
    "13_margin_and_srm": "shattering",
    "18_regression_and_novelty": "tube",
}
ONE_OF_EACH = list({figure: page for page, figure in PAGES.items()}.values())


@pytest.fixture(scope="module")
def shared_reader(browser, site_url):
    tab = browser.new_page(viewport=DESKTOP, has_touch=True, reduced_motion="reduce")
    tab.set_default_timeout(120_000)
    return Reader(tab, site_url)


@pytest.fixture
def reader(shared_reader):
    shared_reader.errors.clear()
    yield shared_reader
    assert [error for error in shared_reader.errors if "explorables" in error] == []
    site = shared_reader.site_url
    assert all(url.startswith((site, "data:")) for url in shared_reader.requests)


@pytest.fixture(scope="module", params=ONE_OF_EACH)
def page(request):
    """Of module scope, so that the tests of one page run together and load it once."""
    return request.param


def test_it_opens_with_prompts_and_keeps_the_caption(reader, page):
    reader.open(page)
    assert reader.root.get_attribute("data-figure") == PAGES[page]
    assert reader.done() == [False] * 3
    assert reader.root.locator(".ex-note").count() == 0
    cell = reader.tab.locator(".cell", has=reader.root)
    assert cell.locator("figcaption").is_visible()
    stands_in = PAGES[page] in {"margin", "conjugate"}
    assert cell.locator("img").is_visible() != stands_in


def test_mouse_moves_the_handle_and_reset_or_undo_restores_everything(reader, page):
    reader.open(page)
    before = reader.state(), reader.pictures(), reader.readings(), reader.status()
    start = reader.handle.evaluate("grip => grip.offsetTop")
    reader.drag(reader.handle, 0, 30)
    assert reader.handle.evaluate("grip => grip.offsetTop") - start == pytest.approx(
        30, abs=4
    )
    assert reader.pictures()[0] != before[1][0]
    assert len(reader.state().get("points", [])) == len(before[0].get("points", []))
    moved = reader.state()
    reader.press("Reset")
    after = reader.state(), reader.pictures(), reader.readings(), reader.status()
    assert after == before

    # The whole drag is one step to undo, and so is the reset.
    reader.press("Undo")
    assert reader.state() == moved
    reader.keys("Control+z")
    after = reader.state(), reader.pictures(), reader.readings(), reader.status()
    assert after == before
    assert reader.root.get_by_role("button", name="Undo").is_disabled()


def test_keyboard_reaches_the_plot_moves_the_handle_and_leaves(reader, page):
    reader.open(page)
    reader.root.locator("button", has_text="Reset").focus()
    address, before = reader.tab.url, reader.pictures()
    for key in "Tab", "ArrowRight", "ArrowUp":
        reader.tab.keyboard.press(key)
    assert reader.pictures()[0] != before[0]
    assert reader.root.locator(".ex-voice").text_content()
    assert reader.tab.url == address
    reader.tab.keyboard.press("Tab")
    assert reader.plot.evaluate("plot => plot !== document.activeElement")


def test_on_a_phone_it_fits_and_a_finger_drags_or_scrolls(reader, page):
    reader.open(page)
    with reader.on_a_phone():
        sticking_out = reader.root.evaluate("""(root) => {
            const edge = Math.min(root.getBoundingClientRect().right, innerWidth);
            return [...root.querySelectorAll(":not(svg *, .ex-grip)")]
                .filter((part) => part.getBoundingClientRect().right > edge)
                .map((part) => part.outerHTML.slice(0, 80));
        }""")
        assert sticking_out == []

        before = reader.state()
        x, y = reader.centre(reader.handle)
        scrolled = reader.tab.evaluate("scrollY")
        reader.swipe(x, y, 0, 28)
        place = reader.place_of(before.get("selected", 0))
        assert place == pytest.approx([x, y + 28], abs=4)
        assert reader.tab.evaluate("scrollY") == scrolled
        moved = reader.state()
        assert moved != before

        box, scrolled = reader.plot.bounding_box(), reader.tab.evaluate("scrollY")
        reader.swipe(box["x"] + 4, box["y"] + box["height"] - 4, 0, -60)
        reader.tab.wait_for_function(f"scrollY > {scrolled}")
        assert reader.state() == moved


def test_on_a_phone_the_result_is_in_sight_from_every_control(reader, page):
    reader.open(page)
    with reader.on_a_phone():
        unseen = reader.root.evaluate("""(root) => {
            const seen = (part) => {
                const {x, width, top, bottom} = part.getBoundingClientRect();
                return [top + 2, bottom - 2].every((y) =>
                    part.contains(document.elementFromPoint(x + width / 2, y)));
            };
            const all = (selector) => [...root.querySelectorAll(selector)];
            const results = all(".ex-plot, .ex-shelf, .ex-readings, .ex-status");
            return all(".ex-controls :is(button, input)")
                .filter((control) => control.offsetParent)
                .flatMap((control) => {
                    const down = control.getBoundingClientRect().bottom - innerHeight;
                    scrollBy({top: Math.max(down + 8, root.getBoundingClientRect().top
                        - 60), behavior: "instant"});
                    return [control, ...results].filter((part) => !seen(part));
                })
                .map((part) => part.outerHTML.slice(0, 80));
        }""")
        assert unseen == []


def test_among_the_points_a_finger_scrolls_adds_or_selects(reader):
    reader.open("09_slack")
    with reader.on_a_phone():
        before = reader.state()
        reader.centre(reader.plot)
        places = np.array([reader.place_of(i) for i in range(100)])
        apart = np.linalg.norm(places[:, None] - places, axis=2)
        far = np.flatnonzero(apart[before["selected"]] > 50)
        point = int(far[np.argmax(np.sort(apart[far])[:, 1])])

        # The widest hole in the thick of the points, 8 px from the nearest at most.
        around = places.mean(axis=0) + np.mgrid[-15:16, -15:16].reshape(2, -1).T
        nearest = np.linalg.norm(around[:, None] - places, axis=2).min(axis=1)
        reader.tap(*around[np.argmax(np.where(nearest < 8, nearest, 0))])
        assert len(reader.state()["points"]) == 101
        reader.press("Undo")
        assert reader.state() == before

        reader.centre(reader.plot)
        scrolled = reader.tab.evaluate("scrollY")
        reader.swipe(*reader.place_of(point), 0, 60)
        reader.tab.wait_for_function(f"scrollY < {scrolled}")
        assert reader.state() == before

        reader.centre(reader.plot)
        reader.tap(*reader.place_of(point))
        assert reader.state() == before | {"selected": point}
        reader.swipe(*reader.place_of(point), 0, 30)
        assert reader.state()["points"][point] != before["points"][point]


@pytest.mark.parametrize("size", [DESKTOP, PHONE])
def test_no_control_moves_when_points_or_constraints_are_added(reader, size):
    def layout():
        return reader.root.evaluate("""(root) =>
            [...root.querySelectorAll(".ex-plot, .ex-controls")]
                .map((part) => [part.offsetTop, part.offsetHeight])""")

    reader.resize(size)
    try:
        reader.open("13_margin_and_srm")
        reader.keys("Delete", "Delete")
        before = layout()
        for count in range(2, 7):
            reader.keys("Enter")
            assert len(reader.state()["points"]) == count and layout() == before
            assert reader.root.locator(".ex-shelf").evaluate(
                "shelf => shelf.scrollHeight <= shelf.clientHeight + 1"
            )
        reader.open("05_kkt")
        before = layout()
        reader.choose("and also x1 ≤ 3")
        assert layout() == before
    finally:
        reader.resize(DESKTOP)


def test_it_speaks_in_the_standard_terms():
    figures = Path(__file__).parents[2] / "book" / "_static" / "explorables" / "figures"
    text = " ".join(path.read_text(encoding="utf-8") for path in figures.glob("*.js"))
    assert "lower bound" in text
    private = r"(?i)(?<!\.)\b(floor|ceiling|wall|bowl|room|price|pay|bump|idle)s?\b"
    assert re.findall(private, text) == []


def luminance(colour):
    channels = [int(part) / 255 for part in re.findall(r"\d+", colour)[:3]]
    red, green, blue = (
        c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels
    )
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


def test_marks_and_text_stand_out_in_dark_and_in_light(reader, page):
    reader.open(page)
    for theme in "dark", "light":
        paper, marks, words = reader.root.evaluate(
            """(root, theme) => {
                document.documentElement.dataset.theme = theme;
                const colours = (selector) => [...root.querySelectorAll(selector)]
                    .map((part) => getComputedStyle(part).color);
                return [getComputedStyle(root).backgroundColor,
                    colours(".solid, .line:not(.rule)"),
                    colours("text, button, .ex-status, .ex-help")];
            }""",
            theme,
        )
        assert (luminance(paper) < 0.1) == (theme == "dark")
        for colours, least in (marks, 3), (words, 4.5):
            assert colours
            for colour in set(colours):
                darker, lighter = sorted([luminance(colour), luminance(paper)])
                assert (lighter + 0.05) / (darker + 0.05) >= least, (theme, colour)


def test_perceptron_steps_reorders_and_admits_defeat(reader):
    reader.open("01_perceptron")
    for w in "(4, 3)", "(0, 6)", "(4, 5)":
        reader.press("Next update")
        assert reader.readings()["w"] == w
    assert reader.status().startswith("Separated after 4 updates.")
    assert reader.readings()["bound"] == "34.8"
    reader.press("Play")
    reader.root.get_by_text("4 of 4").wait_for()
    reader.root.get_by_role("button", name="Play").wait_for()
    reader.press("Visit it first")
    assert reader.state()["points"][0]["x"] == [0, 2]
    assert reader.readings()["bound"] == "34.8"

    order = reader.state()["points"]
    reader.tab.evaluate("""() => {
        let seed = 1;
        Math.random = () => (seed = (seed * 16807) % 2147483647) / 2147483647;
    }""")
    for _ in range(10):
        reader.press("Shuffle")
    shuffled = reader.state()["points"]
    assert shuffled != order and sorted(shuffled, key=str) == sorted(order, key=str)

    reader.keys("Shift+ArrowDown", "Shift+ArrowDown")
    assert reader.done() == [True] * 3
    reader.keys("Shift+ArrowDown")
    assert reader.status().startswith("No line separates these points")
    assert reader.readings()["bound"] == "none"


def test_margin_moves_three_views_together_until_there_is_no_band(reader):
    reader.open("03_primal")
    assert reader.readings()["w"] == "(0.40, 0.80)"
    before = reader.pictures()
    reader.keys(*["Shift+ArrowDown"] * 4)
    assert all(a != b for a, b in zip(reader.pictures(), before, strict=True))
    assert reader.readings()["Σ αi"] == reader.readings()["‖w‖2"] != "0.80"
    reader.keys(*["Shift+ArrowDown"] * 2)
    assert reader.status().startswith("Not separable.")
    assert "no feasible w" in reader.pictures()[1]
    reader.keys(*["Shift+ArrowUp"] * 6, "p", "p", *["Shift+ArrowDown"] * 3)
    assert reader.readings()["w"] == "(0.40, 0.80)" and not reader.done()[0]
    reader.keys(*["Shift+ArrowDown"] * 2)
    assert reader.done() == [True] * 3


def test_points_can_be_removed_to_the_last_and_added_again(reader):
    reader.open("06_dual")
    reader.keys(*"ppp", "Shift+ArrowLeft", "ArrowUp", "ArrowUp")
    assert reader.done() == [False, True, False]
    reader.press("Reset")
    reader.keys("n", *["Shift+ArrowUp"] * 8)
    assert reader.done() == [False, True, True]
    reader.press("Reset")
    reader.keys("n", "Delete", "n", *["Delete"] * 5, "n", "Delete", "n")
    reader.keys("Delete", "Delete")
    assert [point["x"] for point in reader.state()["points"]] == [
        [1, -1],
        [0, 2],
        [4, 0],
    ]
    assert reader.readings()["w"] == "(0.40, 0.80)" and reader.done() == [True] * 3

    reader.keys(*["Delete"] * 4, "n", "f", "ArrowUp")
    assert reader.state()["points"] == [] and reader.pictures()
    assert reader.status().startswith("A band needs a point of each class.")
    x, y = reader.centre(reader.plot)
    reader.tab.mouse.click(x - 60, y)
    reader.choose("square")
    x, y = reader.centre(reader.plot)
    reader.tab.touchscreen.tap(x + 60, y)
    reader.root.get_by_text("Point 2 of 2").wait_for()
    disc, square = reader.state()["points"]
    assert (disc["y"], square["y"]) == (1, -1)
    half_way = (square["x"][0] - disc["x"][0]) / 2
    assert float(reader.readings()["margin Δ"]) == pytest.approx(half_way, abs=0.01)


def test_conjugate_is_traced_and_may_be_infinite(reader):
    reader.open("04_convexity")
    reader.jump("Slope s", 60, 20, 100)
    reader.choose("hinge")
    assert reader.readings()["drop F*(s)"] == "∞"
    assert "no line fits under" in reader.pictures()[0]
    reader.root.get_by_label("Slope s", exact=True).fill("50")
    assert reader.readings()["drop F*(s)"] == reader.readings()["slope s"] == "−0.50"
    reader.jump("Slope s", 39)
    reader.choose("double well")
    reader.drag(reader.root.locator("[data-panel=right] .ex-grip"), 140, 0)
    reader.root.get_by_label("Slope s", exact=True).press("Home")
    assert reader.done() == [True] * 3


def test_kkt_multiplier_switches_on_only_past_the_boundary(reader):
    reader.open("05_kkt")
    seen = []
    for _ in range(3):
        seen.append([reader.readings()[name] for name in ("c", "α")])
        reader.keys(*["Shift+ArrowLeft", "Shift+ArrowDown"] * 2)
    assert seen == [["2.00", "0.00"], ["0.00", "0.00"], ["0.00", "1.00"]]
    assert reader.readings()["p"] == "(−1.00, −1.00)"
    second = reader.root.locator(".ex-legend").get_by_text("c2 = 3 − x1")
    assert second.is_hidden()
    reader.choose("and also x1 ≤ 3")
    assert second.is_visible()
    reader.keys(*["Shift+ArrowRight"] * 9, *["Shift+ArrowDown"] * 2)
    assert reader.readings()["x"] == "(3.00, −1.00)"
    assert reader.done() == [True] * 3


def test_playground_opens_on_a_hard_margin_before_slack_is_taught(reader):
    reader.open("08_gaussian_kernel")
    assert reader.readings()["errors"] == reader.readings()["at the bound"] == "0"
    reader.slide("Width σ", "0.05")
    assert int(reader.readings()["free"]) > 55
    reader.slide("Width σ", "0.4")
    assert reader.state()["points"][0]["y"] > 0
    reader.keys("Enter")
    assert reader.done() == [True, True, False]
    reader.jump("Penalty C", 4)
    assert reader.state()["C"] == 1
    assert reader.done() == [True] * 3
    reader.choose("linear")
    reader.root.get_by_label("Penalty C").press("End")
    assert reader.status().startswith("No hard margin exists") and reader.pictures()


def test_playground_penalty_weights_and_gap(reader):
    reader.open("09_slack")
    assert reader.readings()["gap / primal"] == "0.00%"
    reader.slide("Penalty C", "30000")
    reader.choose("rare discs")
    reader.slide("Penalty C", "0.1")
    found = """({card: {state, result}}) =>
        state.points.filter(({y}, i) => y > 0 && result.margins[i] > 0).length"""
    assert reader.root.evaluate(found) == 0
    reader.press("Balance")
    assert reader.state()["discWeight"] == 80 / (2 * 10)
    assert reader.root.evaluate(found) >= 7
    reader.root.get_by_label("Solver's progress").fill("30")
    primal, dual, share = (
        float(reader.readings()[name].removesuffix("%"))
        for name in ("primal", "dual", "gap / primal")
    )
    assert share == pytest.approx(100 * (1 - dual / primal), abs=0.5) and share > 5
    assert reader.done() == [True, True, False]
    reader.jump("Solver's progress", 100)
    assert reader.done() == [True] * 3
    reader.choose("polynomial")
    assert reader.root.get_by_label("Width σ").is_hidden()
    reader.choose("none")
    assert reader.status().startswith("An SVM needs a point of each class.")


def test_playground_says_when_w_is_zero_and_when_weights_do_nothing(reader):
    reader.open("09_slack")
    reader.choose("linear")
    reader.choose("rings")
    reader.root.get_by_label("Disc weight").press("ArrowRight")
    assert reader.status().startswith("w = 0, so there is no boundary: f = b = 1 ")
    assert reader.plot.locator(".area").get_attribute("class") == "area positive"
    assert reader.plot.locator(".dashed").count() == 0

    reader.choose("Gaussian")
    reader.jump("Penalty C", 13)
    assert reader.status().startswith("No disc is at its bound, so a larger weight")
    picture = reader.pictures()[0]
    reader.root.get_by_label("Disc weight").press("End")
    assert reader.pictures()[0] == picture
    reader.jump("Penalty C", 14)
    assert reader.status().startswith("Class weights have no effect on a hard margin")
    reader.jump("Disc weight", 7)
    reader.jump("Penalty C", 0)
    reader.jump("Square weight", 7)
    assert "no effect" not in reader.status()


def test_shattering_ends_at_three_quarters_and_at_four_points(reader):
    reader.open("13_margin_and_srm")
    margin = reader.root.get_by_label("Margin Δ", exact=True)
    reader.press("Spread evenly")
    margin.fill("75")
    assert reader.readings()["surviving"] == "8 of 8"
    margin.press("ArrowRight")
    assert reader.readings()["surviving"] == "2 of 8"
    assert reader.root.locator(".ex-failed").count() == 6
    reader.choose("square, disc, square: fails")
    assert [point["y"] for point in reader.state()["points"]] == [-1, 1, -1]
    reader.press("Remove point")
    reader.press("Spread evenly")
    margin.fill("90")
    margin.press("Home")
    reader.keys("Enter", "Enter")
    assert reader.status().startswith("Not shattered") and reader.done() == [True] * 3
    reader.keys("Enter", "Enter", "Enter")
    assert len(reader.state()["points"]) == 6
    assert "at most 6 points" in reader.status()


def test_tube_follows_a_point_only_between_its_edge_and_the_bound(reader):
    def curve():
        return reader.root.evaluate("({card}) => [-1, 0, 1].map(card.result.f)")

    reader.open("18_regression_and_novelty")
    counts = [reader.readings()[name] for name in ("free", "at the bound", "dual")]
    assert counts == ["8", "2", "0.790"]  # As the lecture prints them.
    opening, points = curve(), reader.state()["points"]
    reader.keys("f")
    assert reader.state()["points"] == points
    assert reader.root.get_by_text("Flip point").count() == 0
    reader.keys("ArrowUp")
    assert curve() == pytest.approx(opening) and reader.done() == [True, False, False]
    reader.keys("Shift+ArrowUp", "Shift+ArrowUp")
    bounded = curve()
    assert bounded[1] > opening[1] + 0.01 and "at the bound" in reader.status()
    reader.keys("Shift+ArrowUp")
    assert curve() == pytest.approx(bounded)
    reader.jump("Half-width ε", 0)
    reader.keys("Control+z", *["Shift+ArrowDown"] * 3)
    reader.jump("Half-width ε", 0, 11)
    assert reader.status().startswith("A level tube holds every point")
    assert reader.done() == [True] * 3
    reader.choose("linear")
    reader.keys(*["Delete"] * 25)
    assert len(reader.state()["points"]) == 1 and reader.pictures()
    assert curve() == pytest.approx([reader.state()["points"][0]["x"][1]] * 3)


def test_the_widest_tube_holds_a_point_that_was_pulled_to_the_top(reader):
    reader.open("18_regression_and_novelty")
    reader.keys(*["Shift+ArrowUp"] * 8)
    reader.jump("Half-width ε", 0, 13)
    assert reader.status().startswith("A level tube holds every point")


DOWN, RIGHT = "Shift+ArrowDown", "Shift+ArrowRight"
# A page, a task of it, and moves that end where the task does without doing it.
SHORTCUTS = {
    "jumping to the last update": ("01_perceptron", 0, [("jump", "Update", 4)]),
    "an edit, which shows the last update": ("01_perceptron", 0, [("keys", "ArrowUp")]),
    "a short run for want of points": (
        "01_perceptron",
        1,
        [("press", "Visit it first"), ("keys", *["Delete"] * 11)],
    ),
    "a long run by moving a square": (
        "01_perceptron",
        2,
        [("keys", *"ppp", *["Shift+ArrowUp"] * 3, *["ArrowDown"] * 12)],
    ),
    "another point becoming number 3": (
        "03_primal",
        0,
        [("keys", *"pppp", "Delete", "Delete", "Enter", "Enter")],
    ),
    "flipping a label": ("03_primal", 2, [("keys", *"ppf")]),
    "choosing the hinge at a slope that fits": (
        "04_convexity",
        1,
        [("jump", "Slope s", 50), ("choose", "hinge")],
    ),
    "choosing the well at a slope of 0": (
        "04_convexity",
        2,
        [("jump", "Slope s", 60), ("choose", "double well")],
    ),
    "one multiplier of 0 beside a positive one": (
        "05_kkt",
        1,
        [
            ("choose", "and also x1 ≤ 3"),
            ("keys", "ArrowRight", *[RIGHT] * 3, *[DOWN] * 6),
        ],
    ),
    "removing support vectors too": ("06_dual", 0, [("press", "Remove point")] * 10),
    "moving point 2 off the margin": (
        "06_dual",
        1,
        [("keys", *"ppp", RIGHT, RIGHT, "Shift+ArrowUp")],
    ),
    "dragging a disc among the squares": ("06_dual", 2, [("keys", *[DOWN] * 7)]),
    "a narrow kernel on no points": (
        "08_gaussian_kernel",
        0,
        [("choose", "none"), ("jump", "Width σ", 1)],
    ),
    "nudging a square of the sample": (
        "08_gaussian_kernel",
        1,
        [("choose", "noisy moons"), ("keys", *["n", "ArrowUp", "ArrowDown"] * 8)],
    ),
    "lowering C with nothing planted": (
        "08_gaussian_kernel",
        2,
        [("choose", "noisy moons"), ("jump", "Penalty C", 4)],
    ),
    "raising C from where it starts": ("09_slack", 0, [("jump", "Penalty C", 9, 13)]),
    "balancing at another C": (
        "09_slack",
        1,
        [("choose", "rare discs"), ("press", "Balance")],
    ),
    "winding back only": ("09_slack", 2, [("jump", "Solver's progress", 50, 20)]),
    "two points at a smaller margin": (
        "13_margin_and_srm",
        1,
        [("keys", "Delete"), ("press", "Spread evenly"), ("jump", "Margin Δ", 76)],
    ),
    "four points at a small margin": (
        "13_margin_and_srm",
        2,
        [("jump", "Margin Δ", 5), ("keys", "Enter")],
    ),
    "moving a point out of the tube": (
        "18_regression_and_novelty",
        0,
        [("keys", "Shift+ArrowUp")],
    ),
    "reaching the bound by lowering C": (
        "18_regression_and_novelty",
        1,
        [("jump", "Penalty C", 0)],
    ),
    "widening a tube that was never closed": (
        "18_regression_and_novelty",
        2,
        [("jump", "Half-width ε", 11)],
    ),
}


@pytest.mark.parametrize("shortcut", SHORTCUTS)
def test_a_task_is_not_ticked_by(reader, shortcut):
    page, task, moves = SHORTCUTS[shortcut]
    reader.open(page)
    before = reader.state()
    for move, *arguments in moves:
        getattr(reader, move)(*arguments)
    assert reader.state() != before and not reader.done()[task]


def test_undo_forgives_a_wrong_move_in_a_task(reader):
    reader.open("06_dual")
    reader.keys("Delete", "Control+z", "n", "Delete", "n", *["Delete"] * 5)
    reader.keys("n", "Delete", "n", "Delete")
    assert not reader.done()[0]
    reader.keys("Delete")
    assert reader.done()[0]


def test_it_comes_alive_in_a_whole_lecture_and_print_gets_the_static_figure(reader):
    reader.page = None
    reader.tab.goto(f"{reader.site_url}lectures/04_convexity.html")
    address = reader.tab.url
    reader.keys("ArrowRight")
    assert reader.readings()["slope s"] == "2.05" and reader.tab.url == address
    static = reader.tab.locator(".tag_explorable-conjugate img")
    assert static.is_hidden()
    reader.tab.emulate_media(media="print")
    shown = static.is_visible(), reader.root.is_visible()
    reader.tab.emulate_media(media="screen")
    assert shown == (True, False)


@pytest.mark.parametrize("how", ["without JavaScript", "from a file"])
def test_where_it_cannot_run_the_static_figure_stays(
    browser, site_url, site_folder, how
):
    scripts = how == "from a file"
    site = f"{site_folder.as_uri()}/" if scripts else site_url
    with browser.new_page(java_script_enabled=scripts) as tab:
        tab.route("**/mathjax/**", lambda route: route.abort())
        tab.goto(f"{site}lectures/03_primal.html", timeout=120_000)
        cell = tab.locator(".tag_explorable-margin")
        assert cell.locator("img").is_visible()
        assert "svmlib book --serve" in cell.locator(".explorable").inner_text()
