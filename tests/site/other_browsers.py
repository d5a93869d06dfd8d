"""A smoke test of the built site in Firefox and WebKit: `make browsers`.

Its name keeps it out of `make test`. Playwright cannot drive the system's builds of
these browsers, so Selenium does.
"""

import shutil

import pytest
from page_audit import CHECKS, LIVE_FIGURES_DRAWN
from selenium import webdriver
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.wait import WebDriverWait

PATIENCE = 180
LIVE = [
    "lectures/01_perceptron",
    "lectures/04_convexity",
    "lectures/05_kkt",
    "lectures/06_dual",
    "lectures/09_slack",
    "lectures/13_margin_and_srm",
    "lectures/18_regression_and_novelty",
]
# A desktop window cannot be as narrow as a phone, and a frame can.
FRAME = """
const [url, done] = arguments;
const frame = document.createElement("iframe");
Object.assign(frame, { src: url, onload: () => done() });
frame.style = "width: 360px; height: 780px; border: 0";
document.body.replaceChildren(frame);
"""


def program(name):
    return shutil.which(name) or pytest.fail(
        f"{name} is missing: see docs/publishing.md"
    )


def firefox():
    options = webdriver.FirefoxOptions()
    options.binary_location = shutil.which("firefox-esr") or program("firefox")
    options.add_argument("-headless")
    # Whatever the browser asks for, nothing leaves this computer.
    options.set_preference("network.proxy.type", 0)
    options.set_preference("network.dns.disabled", True)
    options.set_preference("ui.prefersReducedMotion", 1)
    return webdriver.Firefox(options, webdriver.FirefoxService(program("geckodriver")))


def webkit():
    service = webdriver.WebKitGTKService(program("WebKitWebDriver"))
    return webdriver.WebKitGTK(webdriver.WebKitGTKOptions(), service)


@pytest.fixture(scope="module", params=[firefox, webkit])
def driver(request):
    with request.param() as launched:
        launched.set_window_size(1100, 1000)
        launched.set_script_timeout(PATIENCE)
        yield launched


def show(driver, site_url, page):
    driver.get(f"{site_url}genindex.html")
    driver.execute_async_script(FRAME, f"{site_url}{page}")
    driver.switch_to.frame(0)
    driver.execute_script("document.documentElement.style.scrollBehavior = 'auto'")


def wait_for(driver, script):
    return WebDriverWait(driver, PATIENCE).until(
        lambda _: driver.execute_script(f"return {script}")
    )


def find(driver, selector):
    element = wait_for(driver, f"document.querySelector('{selector}')")
    driver.execute_script("arguments[0].scrollIntoView({block: 'center'})", element)
    return element


@pytest.mark.parametrize("page", ["book/index", "book/formulas", "book/api", *LIVE])
def test_the_page_is_whole_and_its_live_figure_moves(driver, site_url, page):
    show(driver, site_url, f"{page}.html")
    wait_for(driver, LIVE_FIGURES_DRAWN)
    driver.execute_script(CHECKS.read_text(encoding="utf-8"))
    driver.execute_async_script("checks.unfold().then(arguments[0])")
    for check in ("texErrors", "unrenderedMaths", "cutFormulas", "tooWide"):
        assert driver.execute_script(f"return checks.{check}()") == [], check
    if page in LIVE:
        place = "return document.querySelector('.explorable svg').innerHTML"
        handle = find(driver, ".explorable .ex-selected")
        before = driver.execute_script(place)
        drag = ActionChains(driver).click_and_hold(handle)
        drag.move_by_offset(6, -6).move_by_offset(12, -12).release().perform()
        assert driver.execute_script(place) != before
        assert "NaN" not in find(driver, ".explorable").get_attribute("innerHTML")


def test_a_figure_enlarges(driver, site_url):
    show(driver, site_url, "book/index.html")
    find(driver, "article img").click()
    assert find(driver, ".enlarged img").size["width"] > 600
    ActionChains(driver).send_keys(Keys.ESCAPE).perform()
    wait_for(driver, "!document.querySelector('.enlarged')")


def test_a_question_is_marked_remembered_and_renewed(driver, site_url):
    page, box = "lectures/02_optimal_hyperplane.html", "#question-margin_of_a_separator"
    show(driver, site_url, page)
    answer = find(driver, f"{box} form").get_attribute("data-answer")
    find(driver, f"{box}.live input").send_keys(answer.replace(".", ","), Keys.ENTER)
    assert find(driver, f"{box} .question-feedback").text.startswith("Right.")
    show(driver, site_url, page)
    assert find(driver, f"{box}.live .question-feedback").text.startswith("Right.")
    before = find(driver, f"{box} .question-variant").get_attribute("data-digest")
    find(driver, f"{box} .question-another").send_keys(Keys.ENTER)
    after = f'{box} .question-variant:not([data-digest="{before}"])'
    assert find(driver, f"{after} mjx-container").is_displayed()


def test_search_lands_on_a_theorem(driver, site_url):
    show(driver, site_url, "search.html?q=Theorem+5.2")
    find(driver, ".found a").click()
    wait_for(driver, "location.hash && window.formulasFitted !== undefined")
    driver.execute_async_script("formulasFitted.then(arguments[0])")
    wait_for(driver, LIVE_FIGURES_DRAWN)
    driver.execute_async_script("requestAnimationFrame(() => setTimeout(arguments[0]))")
    target = wait_for(driver, "document.querySelector(':target')")
    assert target.text.startswith("Theorem 5.2")
    top = driver.execute_script(
        "return arguments[0].getBoundingClientRect().top", target
    )
    assert 0 <= top < 200
