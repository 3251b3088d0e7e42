PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint .ci/constraints.txt

.PHONY: site serve test lint bench rust

site: .venv/product rust
	$(BIN)/veritem build

serve: .venv/product rust
	$(BIN)/mkdocs serve

test: .venv/dev rust
	$(BIN)/pytest --numprocesses auto --dist loadfile $(ARGS)

lint: .venv/dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/bench rust
	$(BIN)/python -m compileall -q emitters generator
	$(BIN)/python -m tests.benchmarks $(ARGS)

rust:
	@rustc --version >/dev/null 2>&1 || { \
	  echo 'Veritem needs rustc 1.63 or later. Install it, then run make again:'; \
	  echo '  Debian, Ubuntu:  sudo apt-get install rustc'; \
	  echo '  elsewhere:       curl --proto =https -sSf https://sh.rustup.rs | sh'; \
	  exit 3; } >&2

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' || { \
	  echo 'Veritem needs Python 3.11 or later. Name one: make PYTHON=python3.11' >&2; exit 3; }
	@$(PYTHON) -m venv .venv || { \
	  echo 'Python cannot make a virtual environment. On Debian: sudo apt-get install python3-venv' >&2; exit 3; }

.venv/product: pyproject.toml .ci/constraints.txt | $(BIN)/pip
	$(INSTALL) --editable .
	@$(BIN)/python -m compileall -q emitters generator
	@touch $@

.venv/dev .venv/bench: pyproject.toml .ci/constraints.txt | $(BIN)/pip
	$(INSTALL) --editable '.[$(@F)]'
	@touch $@ .venv/product
