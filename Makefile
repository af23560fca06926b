PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check
PYTEST := $(BIN)/pytest --numprocesses 4 --dist loadfile --no-loadscope-reorder
# The checks load the settings, which must not touch the folder of a site that is in use.
SCRATCH := SPEED_DATA_DIR=$(CURDIR)/.venv/data
DEV := env SPEED_DATA_DIR=$(or $(SPEED_DATA_DIR),$(CURDIR)/.venv/dev) DJANGO_SETTINGS_MODULE=speedsite.dev_settings $(BIN)/speedsite

.PHONY: run dev quick test lint soak stops fuzz tools bench bench-page words pins

run: .venv/.run
	@exec $(BIN)/speedsite serve $(if $(HOST),--host $(HOST)) $(if $(PORT),--port $(PORT))

dev: .venv/.run
	@$(DEV) migrate --verbosity 0
	@$(DEV) words --compile
	@exec $(DEV) runserver --nostatic $(or $(HOST),127.0.0.1):$(or $(PORT),8000)

quick: lint
	$(PYTEST) -m "not slow" $(ARGS)

test: lint bench/peers/node_modules/.installed
	$(PYTEST) $(ARGS)

lint: tools node_modules/.installed
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/lint-imports --no-cache
	$(SCRATCH) $(BIN)/mypy
	npm run --silent check
	$(BIN)/djlint --check --lint games/templates
	$(SCRATCH) $(BIN)/speedsite makemigrations --check --dry-run
	$(SCRATCH) $(BIN)/speedsite words --check

soak: tools
	STRESS_FAULTS=$(or $(FAULTS),1000) STRESS_ROOMS=4 $(BIN)/pytest tests/hosting/test_stress.py --timeout 0 -s

stops: tools
	$(BIN)/python -m tests.hosting.many_stops $(or $(STOPS),2000)

fuzz: .venv/.dev
	$(PIP) -c requirements.txt -e '.[fuzz]'
	for target in message position_file record save table; do mkdir -p .venv/fuzz/$$target && \
		DJANGO_SETTINGS_MODULE=tests.settings $(BIN)/python -m tests.fuzz $$target .venv/fuzz/$$target \
		-max_total_time=$(or $(SECONDS_EACH),60) -artifact_prefix=.venv/fuzz/ || exit; done

bench: bench/peers/node_modules/.installed
	$(BIN)/python -m bench.server $(ARGS)

bench-page: tools
	$(BIN)/python -m bench.page $(ARGS)

tools: .venv/.dev
	@$(BIN)/python tests/harness/tools.py

# After changing any text: update the catalogues, and translate what is new.
words: tools
	$(SCRATCH) $(BIN)/speedsite words

pins: .venv/.run
	$(PIP) uv
	$(BIN)/uv pip compile -q --universal --python-version 3.11 --no-header --no-annotate \
		pyproject.toml -o requirements.txt $(ARGS)
	$(BIN)/uv pip compile -q --universal --python-version 3.11 --no-header --no-annotate \
		pyproject.toml --extra dev -c requirements.txt -o requirements-dev.txt $(ARGS)

.venv/.run: pyproject.toml requirements.txt
	@$(PYTHON) -c 'import sys; sys.exit("Speed needs Python 3.11 or newer. Name one: make PYTHON=python3.12" \
		if sys.version_info < (3, 11) else 0)'
	@echo "Setting up .venv. This happens once."
	@$(PYTHON) -m venv .venv
	@$(PIP) -r requirements.txt -e .
	@touch $@

.venv/.dev: .venv/.run requirements-dev.txt
	$(PIP) -r requirements-dev.txt
	@touch $@

node_modules/.installed: package-lock.json | tools
	npm ci --silent --no-audit --no-fund
	@touch $@

bench/peers/node_modules/.installed: bench/peers/package-lock.json | tools
	cd bench/peers && npm ci --silent --no-audit --no-fund --ignore-scripts
	@touch $@
