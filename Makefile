PYTHON ?= python3
BIN := .venv/bin
PYTHON_READY := .venv/installed
NODE_READY := frontend/node_modules/.package-lock.json
WEB_APP := backend/playhead_server/web/built/index.html
PINNED := --quiet --constraint constraints.txt
DJANGO := DJANGO_SETTINGS_MODULE=playhead_server.config.settings $(BIN)/django-admin

export PIP_DISABLE_PIP_VERSION_CHECK := 1
export npm_config_update_notifier := false

.PHONY: run test test-web test-programs test-frameworks lint lint-python lint-web fuzz faults bench bench-cold bench-fairness bench-growth bench-lag bench-replay bench-sdk bench-workers screenshot api-client surface pins

# Options for `playhead serve` go in ARGS: make run ARGS="--port 5318 --grpc-port 5317"
run: $(PYTHON_READY) $(WEB_APP)
	$(BIN)/playhead serve --demo $(ARGS)

# With --jobs=2, the Python side and the web app's side get ready at the same time.
# On two cores, a third worker uses the time in which a test waits for a server or a job.
test: test-programs lint test-web $(WEB_APP) .venv/compiled
	$(BIN)/pytest --numprocesses=3 --dist=loadgroup --no-loadscope-reorder $(ARGS)

test-web: $(NODE_READY)
	npm --prefix frontend test

# PostgreSQL, Redis, SeaweedFS, Chromium and the programs of tests/deploy, where they are missing.
test-programs: .venv/installed-dev
	$(BIN)/python -m tests.support.install

lint: lint-python lint-web

lint-python: .venv/installed-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

lint-web: $(NODE_READY)
	npm --prefix frontend run lint
	npm --prefix frontend run typecheck

# schemathesis and the orders of delivery, with far more cases than `make test` gives them, on both databases.
fuzz: test-programs
	FUZZ_THOROUGHLY=1 $(BIN)/pytest tests/store/test_schema_fuzz.py tests/store/test_order_does_not_matter.py $(ARGS)

# Kills, freezes and outages under load, for about ten minutes: make faults ARGS="--seed 7 --count 100"
faults: test-programs
	$(BIN)/python -m tests.faults $(ARGS)

bench: test-programs
	$(BIN)/python -m bench.compare $(ARGS)

bench-cold bench-fairness bench-growth bench-lag bench-workers: bench-%: test-programs
	$(BIN)/python -m bench.$* $(ARGS)

bench-replay: test-programs $(WEB_APP)
	$(BIN)/python -m bench.replay $(ARGS)

bench-sdk: $(PYTHON_READY)
	$(BIN)/python -m bench.sdk $(ARGS)

# Real agent frameworks against a scripted model. Each gets an environment of its own, which takes minutes.
test-frameworks: .venv/installed-dev
	$(BIN)/pytest tests/frameworks $(ARGS)

# The README's pictures, after a change to how the replay looks.
screenshot: .venv/installed-dev $(WEB_APP)
	$(BIN)/python -m docs.screenshot

# After a change to the API.
api-client: $(PYTHON_READY) $(NODE_READY)
	$(DJANGO) spectacular --format openapi-json --fail-on-warn --file frontend/src/api/openapi.json
	npm --prefix frontend run generate

# After an addition to the public surface: rewrites tests/surface/snapshots.
surface: .venv/installed-dev
	$(BIN)/python -m tests.surface.promises

# After a change to the dependencies.
pins: .venv/installed-dev
	$(BIN)/uv pip compile pyproject.toml --all-extras --universal --no-header --no-annotate -q -o constraints.txt

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' \
		|| { echo "Playhead needs Python 3.11 or newer. Name one with: make PYTHON=python3.12 ..."; exit 1; }
	$(PYTHON) -m venv .venv || { rm -rf .venv; exit 1; }

$(PYTHON_READY): pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/python -m pip install $(PINNED) --editable '.[server]'
	@touch $@

# uv is several times as quick, but knows nothing of a mirror that is set up for pip.
.venv/installed-dev: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/python -m pip install $(PINNED) uv
	$(BIN)/uv pip install --python $(BIN)/python $(PINNED) --editable '.[server,dev]' \
		|| $(BIN)/python -m pip install $(PINNED) --editable '.[server,dev]'
	@touch $@ $(PYTHON_READY)

# Or every worker would compile the same libraries, side by side. The tests themselves report what fails here.
.venv/compiled: .venv/installed-dev
	-$(BIN)/pytest --collect-only >/dev/null
	@touch $@

$(NODE_READY): frontend/package.json frontend/package-lock.json
	@command -v npm >/dev/null || { echo "The web app needs Node.js 20.19 or newer, with npm."; exit 1; }
	npm --prefix frontend ci --include=dev --no-audit --no-fund
	@touch $@

$(WEB_APP): $(NODE_READY) $(wildcard frontend/*.*) $(shell find frontend/src)
	npm --prefix frontend run build
