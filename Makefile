PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin
# uv installs in a fraction of pip's time; compiled bytecode keeps the first start quick.
INSTALL := $(BIN)/uv pip install --quiet --python $(BIN)/python --compile-bytecode -c constraints.txt

.PHONY: run test check environment pins

run: $(VENV)/.run
	@$(BIN)/ontocause $(ARGS)

test: $(VENV)/.test
	$(BIN)/pytest -n auto $(ARGS)

check: $(VENV)/.check
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

environment: $(VENV)/.test $(VENV)/.check

pins: $(BIN)/uv
	$(BIN)/uv pip compile --quiet --universal --python-version 3.11 --upgrade \
		--extra test --extra check --extra benchmark \
		--no-header --no-annotate pyproject.toml -o constraints.txt

$(BIN)/uv:
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet --disable-pip-version-check uv

$(VENV)/.run: pyproject.toml constraints.txt | $(BIN)/uv
	$(INSTALL) -e .
	@touch $@

$(VENV)/.test $(VENV)/.check: $(VENV)/.%: pyproject.toml constraints.txt | $(BIN)/uv
	$(INSTALL) -e '.[$*]'
	@touch $@
