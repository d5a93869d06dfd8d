"""`svmlib book` and `svmlib lab`, on a two-page course with the real configuration."""

import json
import mimetypes
import os
import re
import shutil
import socket
import subprocess
import sys
import threading
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from types import SimpleNamespace
from urllib.request import ProxyHandler, build_opener

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from svmlib.course import book, cli, notebooks, runs
from svmlib.course.errors import CourseError
from svmlib.course.pdf import tex

ROOT = Path(__file__).parents[2]
TOC = "format: jb-book\nroot: book/index\nchapters:\n- file: lectures/01_trial\n"
# Leaves a mark for each time that it is run.
COUNTED = "open('runs.log', 'a').write('x')\nprint(6 * 7 * 1001)"
RUNNING_PAGE = f"""---
file_format: mystnb
kernelspec:
  name: python3
---
# Front page

```{{code-cell}} ipython3
:tags: [remove-input]
{COUNTED}
```
"""


def write_lecture(course, code=COUNTED, text="Let $x > 0$.", name="01_trial"):
    cells = [new_markdown_cell(f"# Trial\n\n{text}"), new_code_cell(code)]
    notebook = notebooks.stored_form(new_notebook(cells=cells))
    nbformat.write(notebook, course / "lectures" / f"{name}.ipynb")


def times_run(course):
    return len((course / "lectures/runs.log").read_text())


@pytest.fixture
def course(tmp_path, monkeypatch):
    course = tmp_path / "my course"
    pages = shutil.ignore_patterns("_build", "*.md")
    shutil.copytree(ROOT / "book", course / "book", ignore=pages)
    (course / "book/_toc.yml").write_text(TOC)
    (course / "book/index.md").write_text("# Front page\n")
    (course / "lectures").mkdir()
    write_lecture(course)
    monkeypatch.chdir(course)
    return course


@contextmanager
def serving(*arguments, pattern, env=None):
    """Start a command, and yield the address that it prints."""
    with subprocess.Popen(
        [sys.executable, "-m", "svmlib", *arguments],
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        env=env,
    ) as process:
        try:
            said = ""
            while not (found := re.search(pattern, said)):
                line = process.stdout.readline()
                assert line, said
                said += line
            yield found[1]
        finally:
            process.terminate()
            process.communicate(timeout=60)  # Fails if it left a process behind.


def fetch(url):
    with build_opener(ProxyHandler({})).open(url, timeout=60) as response:
        return response.read().decode()


def wait_for(port):
    """JupyterLab prints its address a moment before it listens there."""
    for _ in range(600):
        with suppress(ConnectionRefusedError):
            return socket.create_connection(("127.0.0.1", port)).close()
        time.sleep(0.1)


def test_the_site_is_built_from_a_run_and_served(course):
    left_over = course / "book/_build/html/removed_page.html"
    left_over.parent.mkdir(parents=True)
    left_over.touch()
    for hidden in (".pytest_cache", "lectures/.trash"):
        (course / hidden).mkdir()
        (course / hidden / "README.md").write_text("# In no table of contents")
    (course / "book/index.md").write_text(RUNNING_PAGE)
    pattern = r"Serving it at (http://127\.0\.0\.1:\d+)/"
    with serving("book", "--serve", "--port", "0", pattern=pattern) as address:
        assert "book/index.html" in fetch(address)
        page = fetch(f"{address}/lectures/01_trial.html")
        assert fetch(f"{address}/_static/mathjax/tex-chtml.js")
    assert "42042" in page
    assert "_static/mathjax/tex-chtml.js" in page
    assert not re.findall(r'<(?:script|link|img)[^>]* (?:src|href)="(?:http|//)', page)
    assert times_run(course) == 1
    assert (course / "book/runs.log").read_text() == "x"
    assert not left_over.exists()


def test_a_warning_fails_the_build_and_the_next_one_too(course, capfd):
    write_lecture(course, text="See {eq}`nowhere` and {nonsense}`this`.")
    for _ in range(2):
        assert cli.main(["book"]) == 1
        said = capfd.readouterr().err
        assert "nonsense" in said
        assert "did not build" in said


def test_a_lecture_runs_again_when_its_code_or_the_library_changes(
    course, tmp_path, monkeypatch
):
    library = tmp_path / "library" / "__init__.py"
    library.parent.mkdir()
    library.write_text("version = 1")
    monkeypatch.setattr(runs.svmlib, "__file__", str(library))

    def count_after_build():
        runs.run_lectures(course, cache_folder=tmp_path / "cache")
        return times_run(course)

    assert count_after_build() == 1
    write_lecture(course, text="Only the prose is new.")
    assert count_after_build() == 1
    write_lecture(course, code=f"{COUNTED}\nprint(2)")
    assert count_after_build() == 2
    library.write_text("version = 2")
    assert count_after_build() == 3


def test_a_failing_lecture_is_named_and_the_old_site_stays(course, capsys):
    (course / "book/_toc.yml").write_text(TOC + "- file: lectures/02_broken\n")
    write_lecture(course, code="raise KeyError('the cause')", name="02_broken")
    old_page = course / "book/_build/html/index.html"
    old_page.parent.mkdir(parents=True)
    old_page.touch()
    assert cli.main(["book"]) == 1
    assert re.search(
        "(?s)02_broken.ipynb did not run.*the cause", capsys.readouterr().err
    )
    assert old_page.exists()


@pytest.mark.parametrize("text", ["root: [", "chapters: []", ""])
def test_a_malformed_table_of_contents_is_named(course, text):
    (course / "book/_toc.yml").write_text(text)
    with pytest.raises(CourseError, match=r"_toc\.yml is malformed"):
        runs.listed_notebooks(course)


def test_a_busy_port_is_reported_before_the_build(course, capsys):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert cli.main(["book", "--serve", "--port", str(port)]) == 1
    assert f"cannot serve on port {port}" in capsys.readouterr().err
    assert not (course / "book/_build").exists()


def test_scripts_are_served_as_scripts_whatever_the_system_calls_them(
    course, monkeypatch
):
    monkeypatch.setattr(mimetypes, "guess_type", lambda *_: ("text/plain", None))
    (course / book.SITE).mkdir(parents=True)
    (course / book.SITE / "main.js").touch()
    with book.make_server(course, 0) as server:
        threading.Thread(target=server.handle_request).start()
        url = f"http://127.0.0.1:{server.server_port}/main.js"
        with build_opener(ProxyHandler({})).open(url, timeout=60) as response:
            assert response.headers["Content-Type"] == "text/javascript"


@pytest.mark.parametrize(("platform", "reused"), [("win32", False), ("linux", True)])
def test_on_windows_the_port_is_not_shared(course, monkeypatch, platform, reused):
    """There SO_REUSEADDR binds to a port on which another program is listening."""
    monkeypatch.setattr(book, "sys", SimpleNamespace(platform=platform))
    with book.make_server(course, 0) as server:
        option = server.socket.getsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR)
    assert bool(option) == reused


def test_lab_opens_the_course_at_its_first_lecture(course, tmp_path, monkeypatch):
    monkeypatch.chdir(course / "book")
    private = ("JUPYTER_CONFIG_DIR", "JUPYTER_RUNTIME_DIR")
    env = os.environ | {name: str(tmp_path / name) for name in private}
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    options = ["--no-browser", "--allow-root", "--ip=127.0.0.1", f"--port={port}"]
    pattern = r"(http://127\.0\.0\.1:\d+/\S*token=\w+)"
    with serving("lab", "--", *options, pattern=pattern, env=env) as url:
        assert "/lab/tree/lectures/01_trial.ipynb?" in url
        wait_for(port)
        page = fetch(url)
        listing = fetch(re.sub(r"/lab/.*\?", "/api/contents?", url))
    assert "jupyterlab-myst" in page
    assert {e["name"] for e in json.loads(listing)["content"]} == {"book", "lectures"}


@pytest.mark.parametrize(
    ("installed", "missing"),
    [((), "xelatex, latexmk, kpsewhich"), (tex.PROGRAMS, "pzdr.tfm")],
    ids=["no TeX", "part of TeX"],
)
def test_missing_tex_is_reported_before_the_build(
    installed, missing, course, tmp_path, monkeypatch, capsys
):
    found = "\n".join(f"/tex/{name}" for name in tex.FILES if name != missing)
    for program in installed:
        (tmp_path / program).write_text(f"#!/bin/sh\necho '{found}'\n")
        (tmp_path / program).chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    assert cli.main(["book", "--pdf"]) == 1
    said = capsys.readouterr().err
    assert f"the PDF needs TeX (missing: {missing})" in said
    assert "apt-get install" in said
    assert not (course / "book/_build").exists()
