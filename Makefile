# Needs only Python 3.11+ and make. uv is installed into .tools, and everything else into .venv.
PYTHON ?= python3
UV := .tools/bin/uv
RUN := $(UV) run --quiet --all-extras
# Tests start Python many times, and without bytecode each start compiles NumPy, Numba and Dask again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: install run test test-elsewhere lint format

install: $(UV)
	$(UV) sync --quiet --all-extras

run: $(UV)
	$(UV) run --quiet ceosim run --agent baseline

test: $(UV)
	$(RUN) pytest -q -n 2

test-elsewhere: $(UV)
	$(RUN) pytest -q -n 2 -m elsewhere tests/elsewhere

lint: $(UV)
	$(RUN) ruff check .
	$(RUN) ruff format --check .
	$(RUN) mypy
	$(RUN) lint-imports

format: $(UV)
	$(RUN) ruff check --fix-only --quiet .
	$(RUN) ruff format .

$(UV):
	$(PYTHON) -m venv .tools
	.tools/bin/pip install --quiet "uv>=0.13,<0.14"
