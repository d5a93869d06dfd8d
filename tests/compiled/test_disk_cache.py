"""numba's cache on disk saves time, and no fault in it costs more than that."""

import errno
import runpy

import nbformat
import pytest
from nbclient import NotebookClient
from numba.core import caching

from svmlib._compiled import jit
from svmlib._core import notebook

SOURCE = """
from svmlib._compiled.jit import compiled

@compiled
def double(x):
    return 2 * x
"""


@pytest.fixture
def fresh(tmp_path):
    """Define the function anew, as another process would."""
    (tmp_path / "doubling.py").write_text(SOURCE)
    notebook._print_once.cache_clear()
    return lambda: runpy.run_path(tmp_path / "doubling.py", run_name=__name__)["double"]


def test_compiling_is_announced_and_loading_is_not(fresh, capsys):
    for said in (True, False):
        notebook._print_once.cache_clear()
        with jit.announcing():
            assert fresh()(2) == 4
        assert ("is compiling" in capsys.readouterr().err) == said


@pytest.mark.parametrize(
    ("owner", "name", "code"),
    [
        (caching._CacheLocator, "ensure_cache_path", errno.EROFS),
        (caching.IndexDataCacheFile, "_open_for_write", errno.ENOSPC),
    ],
    ids=["no writable folder", "full disk"],
)
def test_a_cache_that_cannot_be_written(fresh, owner, name, code, monkeypatch):
    refusals = []

    def refuse(*arguments):
        refusals.append(code)
        raise OSError(code, "refused")

    monkeypatch.setattr(owner, name, refuse)
    assert fresh()(2) == 4
    assert refusals


@pytest.mark.parametrize("suffix", ["nbi", "nbc"])
def test_a_file_cut_short_is_replaced(fresh, suffix, tmp_path):
    fresh()(2)
    (file,) = tmp_path.rglob(f"*.{suffix}")
    file.write_bytes(file.read_bytes()[:40])
    assert fresh()(2) == 4
    again = fresh()
    assert again(2) == 4
    assert again.stats.cache_hits


def test_a_file_that_holds_other_types_code_is_replaced(fresh, tmp_path):
    double = fresh()
    assert (double(2), double(0.25)) == (4, 0.5)
    for_integers, for_floats = sorted(tmp_path.rglob("*.nbc"))
    for_floats.write_bytes(for_integers.read_bytes())
    assert fresh()(0.25) == 0.5
    again = fresh()
    assert again(0.25) == 0.5
    assert again.stats.cache_hits


def test_a_notebook_shows_the_notice_and_keeps_no_word_of_it():
    source = "from svmlib._core.notebook import notice\nwith notice('wait'): pass"
    shown = []

    class Client(NotebookClient):
        def process_message(self, msg, cell, cell_index):
            shown.append(msg["content"].get("data"))
            return super().process_message(msg, cell, cell_index)

    book = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(source)])
    (output,) = Client(book).execute().cells[0].outputs
    assert {"text/plain": "wait"} in shown
    assert output.data == {}
