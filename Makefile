# Needs only Python 3.11+ and make. uv is installed into .tools, and everything else into .venv.
PYTHON ?= python3
UV := .tools/bin/uv
# No lock is made: one for all extras would hold .venv to the old openai and mcp that verifiers pins.
RUN := $(UV) run --quiet --no-project --python .venv
# These extras pin libraries against each other and against the rest, or bring torch. Each gets an environment of its own.
TRAINERS := openenv trl verifiers
EXTRAS = $(filter-out $(TRAINERS),$(shell .tools/bin/python -c \
	"import tomllib; print(*tomllib.load(open('pyproject.toml', 'rb'))['project']['optional-dependencies'])"))
LIBRARIES = -r pyproject.toml $(addprefix --extra ,$(EXTRAS)) --group dev
# Named among the arguments, the clone would be built again every time, and not only when a file has changed.
INSTALL_CLONE := echo "-e ." | $(UV) pip install --quiet --python .venv -r -
# Tests start Python many times, and without bytecode each start compiles NumPy, Numba and Dask again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: install run app docs test test-manual test-elsewhere test-lowest lint format
.PHONY: test-trainers test-openenv test-verifiers test-trl

install: $(UV) | .venv
	$(INSTALL_CLONE) $(LIBRARIES)

run: $(UV) | .venv
	$(INSTALL_CLONE)
	$(RUN) ceosim run --agent baseline

app: $(UV) | .venv
	$(INSTALL_CLONE) -r pyproject.toml --extra app
	$(RUN) ceosim app

# The pages are gathered with the files that they link to, so that a link works both in the clone and on the site.
docs: install
	$(UV) pip install --quiet --python .venv --group docs
	rm -rf build/manual
	mkdir -p build/manual/domain/scenario
	cp -R README.md CONTRIBUTING.md docs examples build/manual
	cp -R domain/scenario/*.toml domain/scenario/rule_sets build/manual/domain/scenario
	mv build/manual/docs/mkdocs.yml build
	$(RUN) zensical build --clean --strict --config-file build/mkdocs.yml
	@echo "Open build/site/index.html."

test: install
	$(RUN) pytest -q -n 2

test-manual: install
	$(RUN) pytest -q -n 2 -m manual tests/manual

test-elsewhere: install
	$(RUN) pytest -q -n 2 -m elsewhere tests/elsewhere

# A quick cut of the tests, on the lowest version of each library that pyproject.toml allows.
LOWEST := .tools/lowest
LOWEST_TESTS := tests/elsewhere/lowest_versions.py tests/replays/run/test_pinned_digest.py tests/release \
	tests/replays/run/test_shared_folders.py tests/replays/input tests/replays/evaluation/test_jobs.py \
	tests/replays/evaluation/cases/test_case_models.py tests/api/gym \
	tests/api/cli/test_cli_games.py tests/engine/test_diagnostics.py

test-lowest: $(UV)
	$(UV) venv --quiet --clear --no-project --python $(PYTHON) $(LOWEST)
	$(UV) pip install --quiet --python $(LOWEST) --resolution lowest-direct $(LIBRARIES)
	$(UV) pip install --quiet --python $(LOWEST) --no-deps .
	$(LOWEST)/bin/pytest -q -n 2 --disable-warnings $(LOWEST_TESTS)

test-trainers: test-openenv test-verifiers

test-openenv test-verifiers: test-%: $(UV)
	$(UV) venv --quiet --clear --python .tools/bin/python .tools/$*
	$(UV) pip install --quiet --python .tools/$* '.[$*]' --group dev
	.tools/$*/bin/pytest -q tests/trainers/with_$*.py

# CI leaves this out, as torch's default build for Linux is several gigabytes. TORCH can name another to pip.
TORCH ?= torch
test-trl: $(UV)
	$(PYTHON) -m venv .tools/trl
	.tools/trl/bin/pip install --quiet --no-compile $(TORCH)
	$(UV) pip install --quiet --python .tools/trl '.[trl]' --group dev
	.tools/trl/bin/pytest -q tests/trainers/with_trl.py

lint: install
	$(RUN) ruff check .
	$(RUN) ruff format --check .
	$(RUN) mypy
	$(RUN) lint-imports

format: install
	$(RUN) ruff check --fix-only --quiet .
	$(RUN) ruff format .

.venv: | $(UV)
	$(UV) venv --quiet --python .tools/bin/python .venv

$(UV):
	$(PYTHON) -m venv .tools
	.tools/bin/pip install --quiet "uv>=0.13,<0.14"
