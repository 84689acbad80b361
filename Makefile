PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.installed .venv/.kernels
# programs.py runs reifier_sha3.py itself, in Reifier's interpreter.
BENCHMARKS := $(filter-out benchmarks/harness.py benchmarks/reifier_sha3.py,$(wildcard benchmarks/*.py))
KERNEL_SOURCES := $(shell find $(addprefix src/limen/,logic proof simulation synthesis) -name '*.py')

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
	@status=0; for script in $(BENCHMARKS); do echo "== $$script"; $(BIN)/python $$script || status=1; done; exit $$status

.venv/.installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[dev]'
	@touch $@

# Numba refreshes a cached kernel when its own file changes, but not when a file that it calls does.
.venv/.kernels: $(KERNEL_SOURCES) | .venv/.installed
	@find src/limen -name '*.nb[ci]' -delete
	@touch $@
