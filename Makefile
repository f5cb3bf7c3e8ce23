# `make demo` and `make test` need only Python 3.10 or later. They set up .venv themselves.
PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint bench manifest asm

demo: .venv/installed
	$(BIN)/intbayes demo $(if $(PORT),--port "$(PORT)")

test: .venv/installed-dev .venv/compilers
	$(BIN)/pytest -n auto

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

bench: .venv/installed-bench .venv/compilers
	$(BIN)/python -m benchmarks $(ARGS)

# After any change to device/intbayes.
manifest: .venv/installed
	$(BIN)/python device/manifest.py

# After a change to device/asm/*.S. It needs Debian's gcc-xtensa-lx106.
asm: .venv/installed
	$(BIN)/python device/asm/generate.py
	$(BIN)/python device/manifest.py

# Each supported release of mpy-cross, for the emulated cores.
.venv/compilers: benchmarks/emulation/compiler.py | .venv/installed-dev
	$(BIN)/python -m benchmarks.emulation
	touch $@

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/installed-%: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable ".[$*]"
	touch $@
