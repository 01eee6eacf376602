PYTHON ?= python3
BIN := .venv/bin
DEMO_BIN := .venv-demo/bin

.PHONY: install demo test lint

install: .venv/.installed

.venv/.installed: pyproject.toml constraints-dev.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints-dev.txt --editable '.[dev]'
	touch $@

.venv-demo/.installed: pyproject.toml
	$(PYTHON) -m venv .venv-demo
	$(DEMO_BIN)/pip install --quiet --editable .
	touch $@

demo: .venv-demo/.installed
	$(DEMO_BIN)/plaudit analyze examples/first-look.csv
	$(DEMO_BIN)/plaudit report examples/reviews.csv -o demo/report.html

test: install
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
