PYTHON ?=
EXTRAS ?=
BIN = .venv/bin
PIP = $(BIN)/python -m pip install --quiet --disable-pip-version-check

IS_NEW_ENOUGH = -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null
VERSION = -c 'import sys; print(sys.version_info[:2])' 2>/dev/null
IS_USABLE := $(shell test -e $(BIN)/pip && $(BIN)/python $(IS_NEW_ENOUGH) \
	$(if $(PYTHON),&& test "$$($(BIN)/python $(VERSION))" = "$$($(PYTHON) $(VERSION))") && echo yes)
# Without PYTHON: the default one, then each python3.NN on PATH and where hosts keep theirs.
PYTHONS = $(or $(PYTHON),python3 $(foreach minor,14 13 12 11 15 16 17 18 19,python3.$(minor) \
	/opt/alt/python3$(minor)/bin/python3 /opt/python/python-3.$(minor)*/bin/python3))

.PHONY: run install test bench venv

run: .venv/installed
	@$(BIN)/python crawler.py

# With optional parts: make install EXTRAS=records,words,panel
install: venv
	$(PIP) --editable '.$(if $(EXTRAS),[$(EXTRAS)])'
	@touch .venv/installed

test: .venv/test-tools
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/lint-imports --no-cache
	$(BIN)/mypy --strict
	$(BIN)/python -m pytest

bench: .venv/test-tools
	$(BIN)/python benchmarks/speed.py
	$(BIN)/python benchmarks/scale.py
	$(BIN)/python benchmarks/parts.py

# Keeps a .venv that works, and replaces one that is broken or was made with the wrong Python.
venv:
ifndef IS_USABLE
	@for python in $(PYTHONS); do \
		$$python $(IS_NEW_ENOUGH) || continue; \
		echo "Making .venv with $$python"; \
		$$python -m venv --clear .venv && exit; \
	done; \
	echo "sitetext needs Python 3.11 or later, with its venv module, and $(or $(PYTHON),python3)" \
		"is $$($(or $(PYTHON),python3) -V 2>&1). Name another: make run PYTHON=/path/to/python" >&2; \
	exit 2
endif

.venv/installed: pyproject.toml $(if $(IS_USABLE),,venv)
	@$(MAKE) --no-print-directory install

.venv/test-tools: pyproject.toml $(if $(IS_USABLE),,venv)
	@$(MAKE) --no-print-directory install EXTRAS=test
	@touch $@
