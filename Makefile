PYTHON ?= python3
BIN := .venv/bin
# Each process starts servers of its own, so more than a few would only cost memory.
PYTEST := $(BIN)/pytest -n auto --maxprocesses 4 --dist worksteal
PACKAGES := config models streams services
# uv is many times faster, but does not read pip's settings, so pip takes over if it fails.
# Bytecode is compiled now: where Python may not cache it, every start would take seconds longer.
define install
@$(if $(UNCHECKED),true,$(or $(wildcard $(BIN)/python),$(PYTHON)) deploy/supported.py $(1))
test -x $(BIN)/python || $(PYTHON) -m venv .venv
$(BIN)/pip install --quiet uv \
	&& $(BIN)/uv pip install --quiet --compile-bytecode --python $(BIN)/python -c constraints.txt -e '.$(1:%=[%])' \
	|| $(BIN)/pip install --quiet -c constraints.txt -e '.$(1:%=[%])'
$(BIN)/python -m compileall -q $(PACKAGES)
endef

.PHONY: help constraints install demo up down test test-quick lint typecheck bench

help: ## list these commands
	@grep -hE '^[a-z-]+:.*## ' $(MAKEFILE_LIST) | awk -F ':.*## ' '{printf "  make %-10s %s\n", $$1, $$2}'

install: .venv/installed ## create .venv with sidestream in it (no PyTorch)

demo: install ## replay the bundled sample and serve the review page
	$(BIN)/sidestream demo

up: .venv/installed-local ## start Kafka, PostgreSQL, Prometheus and Alertmanager on loopback
	@$(BIN)/python -m deploy.local up

down: .venv/installed-local ## stop them; their data stays in .local/
	@$(BIN)/python -m deploy.local down

test: .venv/installed-dev ## run every test, on throwaway servers
	$(PYTEST)

test-quick: .venv/installed-dev ## run the tests that need no server
	$(PYTEST) -m "not servers"

lint: typecheck ## ruff, mypy and the direction of imports
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	PYTHONPATH=build/typing $(BIN)/lint-imports --no-cache

typecheck: .venv/installed-dev build/typing/sidestream
	$(BIN)/mypy -p sidestream

bench: .venv/installed-dev ## measure speed and memory
	@$(BIN)/python -m tests.benchmarks

# mypy cannot follow setuptools' package-dir, so it reads the four folders through links.
build/typing/sidestream:
	mkdir -p $@
	for package in $(PACKAGES); do ln -s ../../../$$package $@/$$package; done

constraints: .venv/installed-dev ## pin every dependency in constraints.txt
	$(BIN)/uv pip compile --quiet --universal --python-version 3.11 --extra dev --no-header --no-annotate \
		pyproject.toml -o constraints.txt

.venv/installed: pyproject.toml constraints.txt
	$(call install,)
	touch $@

.venv/installed-local: pyproject.toml constraints.txt
	$(call install,local)
	touch $@ .venv/installed

.venv/installed-dev: pyproject.toml constraints.txt
	$(call install,dev)
	touch $@ .venv/installed .venv/installed-local
