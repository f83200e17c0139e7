PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint pins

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

.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[dev]'
	touch $@

# Pins the versions that are installed now.
pins:
	$(BIN)/pip freeze --exclude-editable > constraints.txt
