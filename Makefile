PYTHON ?= python3
EXTRAS ?=
BIN = .venv/bin
PIP = $(BIN)/python -m pip install --quiet --disable-pip-version-check

.PHONY: run install test bench

run: .venv/installed
	@$(BIN)/python crawler.py

# With optional parts: make install EXTRAS=records,words,panel
install: $(BIN)/pip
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

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml
	@$(MAKE) --no-print-directory install

.venv/test-tools: pyproject.toml
	@$(MAKE) --no-print-directory install EXTRAS=test
	@touch $@
