"""The promised names, signatures and command-line flags do not change by accident.

After a deliberate change, `make surface` rewrites the snapshot: commit it too.
"""

import argparse
import dataclasses
import inspect
import pkgutil
from pathlib import Path

import svmlib.course.quiz
import svmlib.losses
from svmlib.course.cli import build_parser
from svmlib.course.reference import MARKER, reference_text
from svmlib.course.surface import public_members, public_modules, public_objects

SNAPSHOT = Path(__file__).with_name("public_surface.txt")


def call_form(function):
    """Names, kinds and defaults; annotations print differently in each NumPy."""
    signature = inspect.signature(function)
    parameters = [p.replace(annotation=p.empty) for p in signature.parameters.values()]
    return str(inspect.Signature(parameters))


def describe(path, value):
    if not callable(value):
        yield path
    elif not inspect.isclass(value):
        yield path + call_form(value)
    else:
        builtin = issubclass(value, Exception) and "__init__" not in vars(value)
        yield f"class {path}" + ("" if builtin else call_form(value))
        fields = dataclasses.fields(value) if dataclasses.is_dataclass(value) else ()
        yield from (f"{path}.{f.name}" for f in fields if not f.name.startswith("_"))
        for name in public_members(value):
            member = getattr(value, name)
            yield f"{path}.{name}" + (call_form(member) if callable(member) else "")


def describe_command(parser):
    words, children = [parser.prog], []
    for action in parser._actions:
        if isinstance(action, argparse._SubParsersAction):
            children += action.choices.values()
        elif not action.option_strings:
            words.append(f"<{action.dest}>" + "..." * (action.nargs in ("*", "+")))
        elif not isinstance(action, argparse._HelpAction):
            flag = "|".join(action.option_strings) + " VALUE" * (action.nargs != 0)
            words.append(flag if action.required else f"[{flag}]")
    yield "$ " + " ".join(words)
    for child in children:
        yield from describe_command(child)


def surface():
    lines = [
        line
        for module in [*public_modules(), svmlib.course.quiz]
        for name, value in public_objects(module).items()
        for line in describe(f"{module.__name__}.{name}", value)
    ]
    return [*lines, *describe_command(build_parser())]


def test_the_surface_matches_its_snapshot():
    stored = SNAPSHOT.read_text(encoding="utf-8").splitlines()
    assert surface() == stored, "If the change is meant, run `make surface`."


def test_every_name_in_a_copied_course_still_resolves():
    """The list is what the first release's lectures, settings and homework name."""
    names = SNAPSHOT.with_name("names_in_copies_1.txt").read_text().split()
    assert "svmlib.plots.lectures.margin.band" in names
    for name in names:
        pkgutil.resolve_name(name)


def test_the_search_for_modules_finds_the_public_ones_only():
    names = {module.__name__ for module in public_modules()}
    assert {"svmlib", "svmlib.kernels", "svmlib.solvers", "svmlib.plots"} <= names
    assert not [name for name in names if ".course" in name or ".lectures" in name]


def test_every_public_callable_has_a_docstring():
    bare = [
        f"{module.__name__}.{name}"
        for module in public_modules()
        for name, value in public_objects(module).items()
        if callable(value) and not value.__doc__
    ]
    assert bare == []


def test_the_reference_lists_every_public_name():
    page = Path(__file__).parents[1] / "book" / "api.md"
    assert MARKER in page.read_text(encoding="utf-8")
    parts = ("\n" + reference_text()).split("\n## ")[1:]
    sections = dict(part.split("\n", 1) for part in parts)
    for module in public_modules():
        for name in module.__all__:
            assert f":py:obj:`{name} <" in sections[module.__name__]


def test_a_new_name_reaches_the_reference_and_the_snapshot_unaided(monkeypatch):
    def brand_new(x, *, scale=2):
        """Do something new."""

    monkeypatch.setattr(svmlib.losses, "brand_new", brand_new, raising=False)
    assert "brand_new" not in reference_text()
    monkeypatch.setattr(svmlib.losses, "__all__", [*svmlib.losses.__all__, "brand_new"])
    assert ".. autofunction:: svmlib.losses.brand_new" in reference_text()
    assert "svmlib.losses.brand_new(x, *, scale=2)" in surface()


if __name__ == "__main__":
    SNAPSHOT.write_text("\n".join(surface()) + "\n", encoding="utf-8", newline="\n")
