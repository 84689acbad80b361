PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.installed .venv/.kernels

.PHONY: demo test lint benchmark

demo: $(READY)
	@PATH="$(CURDIR)/$(BIN):$$PATH" sh examples/demo.sh

test: $(READY)
	$(BIN)/pytest

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

benchmark: $(READY)
	$(BIN)/python benchmarks/simulation.py
	$(BIN)/python benchmarks/jobs.py
	$(BIN)/python benchmarks/building.py
	$(BIN)/python benchmarks/hardening.py

.venv/.installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[dev]'
	@touch $@

# Numba refreshes a cached kernel when its own file changes, but not when a file that it calls does.
.venv/.kernels: $(wildcard src/limen/simulation/*.py) src/limen/logic/network.py | .venv/.installed
	@rm -f src/limen/simulation/__pycache__/*.nb[ci]
	@touch $@
