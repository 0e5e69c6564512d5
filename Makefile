# Needs only Python 3.11+ and make. uv is installed into .tools, and everything else into .venv.
PYTHON ?= python3
UV := .tools/bin/uv
RUN := $(UV) run --quiet --all-extras
# Tests start Python many times, and without bytecode each start compiles NumPy, Numba and Dask again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: install run app docs test test-manual test-elsewhere test-lowest lint format

install: $(UV)
	$(UV) sync --quiet --all-extras

run: $(UV)
	$(UV) run --quiet ceosim run --agent baseline

app: $(UV)
	$(UV) run --quiet --extra app ceosim app

# The pages are gathered with the files that they link to, so that a link works both in the clone and on the site.
docs: $(UV)
	rm -rf build/manual
	mkdir -p build/manual/domain/scenario
	cp -R README.md CONTRIBUTING.md docs examples build/manual
	cp -R domain/scenario/*.toml domain/scenario/rule_sets build/manual/domain/scenario
	$(RUN) --group docs mkdocs build --quiet --config-file docs/mkdocs.yml
	@echo "Open build/site/index.html."

test: $(UV)
	$(RUN) pytest -q -n 2

test-manual: $(UV)
	$(RUN) pytest -q -n 2 -m manual tests/manual

test-elsewhere: $(UV)
	$(RUN) pytest -q -n 2 -m elsewhere tests/elsewhere

# A quick cut of the tests, on the lowest version of each library that pyproject.toml allows.
LOWEST := .tools/lowest
LOWEST_TESTS := tests/elsewhere/lowest_versions.py tests/replays/run/test_pinned_digest.py tests/release \
	tests/replays/run/test_shared_folders.py tests/replays/input tests/replays/evaluation/test_jobs.py \
	tests/replays/evaluation/cases/test_case_models.py tests/api/test_gymnasium_environment.py \
	tests/api/cli/test_cli_games.py tests/engine/test_diagnostics.py

test-lowest: $(UV)
	$(UV) venv --quiet --clear --no-project --python $(PYTHON) $(LOWEST)
	$(UV) pip install --quiet --python $(LOWEST) --resolution lowest-direct -r pyproject.toml --all-extras --group dev
	$(UV) pip install --quiet --python $(LOWEST) --no-deps .
	$(LOWEST)/bin/pytest -q -n 2 --disable-warnings $(LOWEST_TESTS)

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
