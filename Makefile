# make run and make demo take VENUE=1 (serve the network), PORT=8080 and ARGS="other options".
PYTHON ?= python3
BIN := .venv/bin
OPTIONS = $(if $(filter-out 0,$(VENUE)),--venue) $(if $(PORT),--port $(PORT)) $(ARGS)
BENCHMARKS := solver quality regressor sliders speed load interfaces recommend_report recommend_speed \
	audit impute_report communities_report community_map noisy_crowd synthesize_report federation \
	first_forecast
# On Linux, PyPI's torch brings gigabytes of CUDA, so its CPU build is tried first. That is skipped
# with TORCH_INDEX= and wherever pip has been given sources of its own.
TORCH_INDEX ?= https://download.pytorch.org/whl/cpu
OWN_SOURCES = $(shell $(BIN)/pip config list | grep -E '\.(find-links|(extra-)?index-url|no-index)=')
CPU_INDEX = $(if $(filter Linux,$(shell uname -s)),$(if $(OWN_SOURCES),,$(TORCH_INDEX)))
INSTALL_CPU_TORCH = $(if $(CPU_INDEX),$(BIN)/pip install --disable-pip-version-check --no-deps \
	--retries 0 --timeout 10 --index-url $(CPU_INDEX) $(shell grep '^torch==' requirements.txt) \
	|| echo "PyTorch's CPU index is out of reach; taking torch from PyPI instead.")

.PHONY: demo run setup test test-services lint bench

demo run: .venv/.runtime
	@exec $(BIN)/python manage.py $@ $(OPTIONS)

setup: .venv/.development

test: setup
	$(BIN)/pytest --numprocesses 2 --dist loadfile $(ARGS)

# The same tests on throwaway PostgreSQL and Redis servers, with several web processes and workers.
test-services:
	TEST_SERVICES=1 $(MAKE) test

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/python -m mypy  # As a module, so that the `benchmarks` which opacus installs hides nothing.
	$(BIN)/lint-imports
	$(BIN)/python manage.py makemigrations --check --dry-run --settings tests.settings

bench: setup
	@status=0; for name in $(BENCHMARKS); do $(BIN)/python -m benchmarks.$$name || status=1; done; exit $$status

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Seren needs Python 3.11 or newer. Try: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/.runtime: requirements.txt pyproject.toml | $(BIN)/pip
	$(INSTALL_CPU_TORCH)
	$(BIN)/pip install --disable-pip-version-check --editable .
	@touch $@

.venv/.development: requirements.txt pyproject.toml | $(BIN)/pip
	$(INSTALL_CPU_TORCH)
	$(BIN)/pip install --disable-pip-version-check --editable '.[dev,federation]'
	@touch $@ .venv/.runtime
