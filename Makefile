PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test test-bounds notebooks lint bench

demo: .venv/.base
	$(BIN)/igraph-spectral compare

test: .venv/.dev
	$(BIN)/pytest

# numba's cache does not tell checked kernels from unchecked ones, so these get their own.
test-bounds: .venv/.dev
	NUMBA_BOUNDSCHECK=1 NUMBA_CACHE_DIR=.venv/checked-kernels $(BIN)/pytest \
		tests/linalg tests/graphs tests/quality tests/refinement \
		tests/test_hard_inputs.py tests/test_properties.py

notebooks: .venv/.dev
	$(BIN)/python -m notebooks.run

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/.bench
	$(BIN)/python -m benchmarks.speed

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.base: setup.cfg | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/.%: setup.cfg | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable '.[$*]'
	touch $@
