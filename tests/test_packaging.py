"""What the sdist and the wheel carry, and that the wheel works on its own."""

import re
import shutil
import subprocess
import sys
import sysconfig
import tarfile
import tomllib
import venv
import zipfile
from importlib.metadata import distribution
from pathlib import Path

import pytest
import yaml
from sphinx_external_toc.parsing import parse_toc_yaml

from svmlib.course.folder import course_files, lectures

ROOT = Path(__file__).parents[1]
PIP = (sys.executable, "-m", "pip", "--disable-pip-version-check", "--no-cache-dir")
SECRET = b"planted where no reader may see it"
PLANTED = (
    "homework/masters/planted.ipynb",
    "homework/grades.csv",
    "book/_build/html/planted.html",
    "lectures/.ipynb_checkpoints/planted.ipynb",
)


def run(*command, cwd, status=0):
    result = subprocess.run(command, cwd=cwd, capture_output=True, encoding="utf-8")
    assert result.returncode == status, result.stdout + result.stderr
    return result.stdout + result.stderr


def wheel_contents(path):
    with zipfile.ZipFile(path) as wheel:
        return {name: wheel.read(name) for name in wheel.namelist()}


@pytest.fixture(scope="module")
def checkout(tmp_path_factory):
    """A copy of the project after some use, with private files lying about."""
    copy = tmp_path_factory.mktemp("checkout")
    by_products = shutil.ignore_patterns("__pycache__", "_build")
    for name in ("svmlib", "book", "lectures", "homework"):
        shutil.copytree(ROOT / name, copy / name, ignore=by_products)
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, copy)
    for name in PLANTED:
        (copy / name).parent.mkdir(parents=True, exist_ok=True)
        (copy / name).write_bytes(SECRET)
    return copy


@pytest.fixture(scope="module")
def dist(checkout, tmp_path_factory):
    """The sdist, and the wheel that is built from it."""
    out = tmp_path_factory.mktemp("dist")
    run(sys.executable, "-m", "build", "--no-isolation", "-o", out, checkout, cwd=out)
    return out


def test_the_archives_hold_nothing_private(dist):
    contents = wheel_contents(next(dist.glob("*.whl")))
    assert {"svmlib/py.typed", "svmlib/solvers/smo.py"} <= set(contents)
    with tarfile.open(next(dist.glob("*.tar.gz"))) as sdist:
        contents |= {item.name: sdist.extractfile(item).read() for item in sdist}
    assert [name for name in contents if "homework/masters/" in name] == []
    assert [name for name, data in contents.items() if SECRET in data] == []


def test_a_git_url_gives_the_same_wheel(checkout, dist, tmp_path):
    repository = shutil.copytree(checkout, tmp_path / "repository")
    identity = ("-c", "user.name=test", "-c", "user.email=test@example.org")
    run("git", "init", cwd=repository)
    run("git", "add", "--force", ".", cwd=repository)
    run("git", *identity, "commit", "--no-gpg-sign", "-m", "Copy", cwd=repository)
    offline = ("--no-deps", "--no-index", "--no-build-isolation")
    run(*PIP, "wheel", *offline, f"git+{repository.as_uri()}", cwd=tmp_path)
    from_git, from_sdist = next(tmp_path.glob("*.whl")), next(dist.glob("*.whl"))
    assert wheel_contents(from_git) == wheel_contents(from_sdist)


def test_the_wheel_alone_gives_the_course_and_names_the_missing_extra(
    checkout, dist, tmp_path
):
    home = tmp_path / "venv"
    venv.create(home, symlinks=sys.platform != "win32")
    wheel = next(dist.glob("*.whl"))
    run(*PIP, "--python", home, "install", "--no-deps", "--no-index", wheel, cwd=home)
    svmlib = Path(sysconfig.get_path("scripts", "venv", {"base": home}), "svmlib")
    # Of the dependencies, only those that paint the figures of questions.
    packages = Path(sysconfig.get_path("platlib", "venv", {"platbase": home}))
    for needed in map(distribution, ("matplotlib", "pillow")):
        for name in {file.parts[0] for file in needed.files} - {"..", "__pycache__"}:
            (packages / name).symlink_to(needed.locate_file(name))

    run(svmlib, "init", "course", cwd=tmp_path)
    course = tmp_path / "course"
    copied = {path.relative_to(course) for path in course.rglob("*") if path.is_file()}
    edition = {Path("notebooks", path.name) for path in lectures(checkout)}
    assert copied == set(course_files(checkout)) | edition
    assert Path("homework/student/hw1.ipynb") in copied
    pages = {path.with_suffix("").as_posix() for path in copied}
    assert set(parse_toc_yaml(course / "book/_toc.yml")) <= pages

    for command in ("book", "lab"):
        said = run(svmlib, command, cwd=course, status=1)
        assert "needs the 'course' extra" in said
        assert "Traceback" not in said


def test_the_conda_environment_follows_pyproject():
    text = (ROOT / "pyproject.toml").read_text(encoding="utf-8")
    project = tomllib.loads(text)["project"]
    wanted = [
        f"python{project['requires-python']}",
        *project["dependencies"],
        *project["optional-dependencies"]["course"],
        "pip",
        "-e .",
    ]
    # The markers only steer pip to wheels, which conda does not use.
    wanted = [line for line in wanted if "sys_platform" not in line]
    environment = yaml.safe_load((ROOT / "environment.yml").read_text(encoding="utf-8"))
    *conda, pip = environment["dependencies"]
    # On conda-forge, plain matplotlib would bring Qt with it.
    conda = [re.sub("^matplotlib-base", "matplotlib", line) for line in conda]
    assert sorted(conda + pip["pip"]) == sorted(wanted)
    assert environment["channels"] == ["conda-forge", "nodefaults"]
