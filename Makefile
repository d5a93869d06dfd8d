# make book    build the website into book/_build/html
# make check   lint and the quick tests
# make test    every check: lint, types, layers, the book, the tests, the lectures
# Each makes .venv and installs what it needs. docs/contributing.md has the rest.

PYTHON ?= python3
BIN := .venv/bin

# The tests already use one process a core, so each keeps BLAS to one thread.
PYTEST := OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 $(BIN)/pytest --numprocesses auto

# The tests of the library, as opposed to those of the course.
LIBRARY := README.md svmlib --ignore svmlib/course --ignore svmlib/estimators/_onnx \
	$(addprefix tests/,compiled convex datasets estimators kernels selection solvers tables) \
	--ignore tests/selection/test_dask_search.py \
	--ignore tests/tables/test_capstone_own_table.py \
	$(wildcard $(patsubst %,tests/test_%*.py,bounds capacity certificate geometry losses plots srm))

# The doctests and the cheap tests: with lint, to stay under two minutes on two cores.
QUICK := README.md svmlib $(addprefix tests/,convex datasets kernels \
	estimators/test_stored_models.py estimators/test_svc.py solvers/test_solvers.py \
	tables/test_load_csv.py test_certificate.py test_geometry.py test_losses.py \
	test_lecture_cores.py test_public_surface.py)

# Under a backend such as Agg the lectures draw nothing, and nbval would fail.
unexport MPLBACKEND

.PHONY: book serve lab check test lint unit nbval oldest browsers embeddings spreadsheet notebooks changes surface clean

book: .venv/.course
	$(BIN)/svmlib book

serve: .venv/.course
	$(BIN)/svmlib book --serve

lab: .venv/.course
	$(BIN)/svmlib lab

check: lint
	$(PYTEST) --dist worksteal $(QUICK)

# Much of the book's build uses one core, so the others run beside it. The unit tests
# come last because some of them read the built site.
test: .venv/.dev .venv/.axe
	$(MAKE) --jobs 2 book lint nbval
	$(MAKE) unit

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

unit: .venv/.dev .venv/.axe
	$(PYTEST) --dist worksteal --durations 10

# The cells of a notebook share a kernel, so each notebook stays on one worker.
nbval: .venv/.dev
	$(PYTEST) --dist loadfile --nbval --nbval-current-env \
		--nbval-sanitize-with tests/nbval_sanitize.cfg $(or $(NOTEBOOKS),lectures)

# The library at its lower bounds, which have wheels for Python 3.11 and 3.12.
oldest: .venv/.oldest
	$(subst $(BIN),.venv/oldest/bin,$(PYTEST)) --dist worksteal $(or $(TESTS),$(LIBRARY))

# Firefox and WebKit, on the built site. WebKit has no mode without a display.
browsers: .venv/.dev
	xvfb-run --auto-servernum $(BIN)/pytest tests/site/other_browsers.py

# The sentence model, which is downloaded once, and the cell of lecture 20 that uses it.
embeddings: .venv/.embeddings
	$(BIN)/pytest tests/datasets/real_model.py

# A table of grades, saved through LibreOffice Calc.
spreadsheet: .venv/.dev
	SVMLIB_LIBREOFFICE=1 $(BIN)/pytest tests/homework -k libreoffice

notebooks: .venv/.course
	$(BIN)/python -m svmlib.course.notebooks $(NOTEBOOKS)

changes: .venv/.course
	$(BIN)/python -m svmlib.course.edition.trial $(NOTEBOOKS) --seeds $(or $(SEEDS),0 1 2 3 4 5)

surface: .venv/.dev
	$(BIN)/python tests/test_public_surface.py

clean:
	rm -rf book/_build

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' || \
		{ echo 'svmlib needs Python 3.11 or later: make PYTHON=python3.12 ...'; exit 1; }
	$(PYTHON) -m venv .venv || { rm -f $@; exit 1; }

.venv/.course: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --editable '.[course]'
	touch $@

# The dev extra includes the course extra.
.venv/.dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --editable '.[dev]'
	touch $@ .venv/.course

.venv/.embeddings: .venv/.dev
	$(BIN)/python -m pip install --editable '.[embeddings]'
	touch $@

.venv/.oldest: pyproject.toml | $(BIN)/python
	$(BIN)/python -m venv --clear .venv/oldest
	sed -n '/^dependencies/,/^]/s/^ *"\([a-z-]*\)>=\([0-9.]*\)".*/\1==\2/p' pyproject.toml \
		> .venv/oldest/bounds.txt
	.venv/oldest/bin/python -m pip install --requirement .venv/oldest/bounds.txt \
		--editable . hypothesis ipykernel nbclient pytest pytest-xdist
	touch $@

# The accessibility checker of the browser tests, which skip it where npm is missing.
.venv/.axe: | $(BIN)/python
	if command -v npm >/dev/null; then \
		npm install --no-save --ignore-scripts --prefix .venv axe-core@4.14.1 && touch $@; \
	fi
