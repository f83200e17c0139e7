PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint benchmarks pins

demo: .venv/installed
	rm -rf vivo-demo
	$(BIN)/vivo-ingest demo vivo-demo
	@echo; echo "To put vivo-ingest on your path first: . $(BIN)/activate"

test: .venv/installed
	$(BIN)/pytest -n auto --dist worksteal

lint: .venv/installed
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache --no-logo

# Takes half an hour, and needs ../shared and an idle machine.
benchmarks: .venv/installed .venv/morph
	$(BIN)/python benchmarks/night.py --morph-python .venv/morph/bin/python --nights 30 --embedded
	$(BIN)/python benchmarks/diff.py
	$(BIN)/python benchmarks/shapes.py

# Morph-KGC needs older releases of DuckDB and Oxigraph.
.venv/morph:
	$(PYTHON) -m venv $@
	$@/bin/pip install --quiet morph-kgc==2.10.0

.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[dev]'
	touch $@

# Pins the versions that are installed now.
pins:
	$(BIN)/pip freeze --exclude-editable > constraints.txt
