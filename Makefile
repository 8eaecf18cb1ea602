# make run and make demo take VENUE=1 (serve the network), PORT=8080 and ARGS="other options".
PYTHON ?= python3
BIN := .venv/bin
OPTIONS = $(if $(filter-out 0,$(VENUE)),--venue) $(if $(PORT),--port $(PORT)) $(ARGS)
BENCHMARKS := solver quality regressor sliders speed

.PHONY: demo run setup test lint bench

demo run: .venv/.runtime
	@exec $(BIN)/python manage.py $@ $(OPTIONS)

setup: .venv/.development

test: setup
	$(BIN)/pytest --numprocesses 2 --dist loadfile $(ARGS)

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/python manage.py makemigrations --check --dry-run --settings tests.settings

bench: setup
	@status=0; for name in $(BENCHMARKS); do $(BIN)/python -m benchmarks.$$name || status=1; done; exit $$status

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Seren needs Python 3.11 or newer. Try: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/.runtime: requirements.txt pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --disable-pip-version-check --editable .
	@touch $@

.venv/.development: requirements.txt pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --disable-pip-version-check --editable '.[dev]'
	@touch $@ .venv/.runtime
