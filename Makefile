# `make demo` and `make test` need only Python 3.10 or later. They set up .venv themselves.
PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint bench build

demo: .venv/installed
	$(BIN)/intbayes demo $(if $(PORT),--port "$(PORT)")

test: .venv/installed-dev
	$(BIN)/pytest $(if $(PORT),tests/on_board --port "$(PORT)",-n auto)

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

bench: .venv/installed-bench
	$(BIN)/python -m benchmarks $(ARGS)

# After any change to device/intbayes or tools/. A change to a kernel needs the compilers that
# .ci/run installs.
build: .venv/installed-dev
	$(BIN)/python -m tools.build

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/installed-%: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable ".[$*]"
	touch $@
