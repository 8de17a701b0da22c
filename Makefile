PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/installed

.PHONY: run test bench chaos lint format lock env

run: $(INSTALLED)
	@exec $(BIN)/shoutan up --demo

test: $(INSTALLED)
	$(BIN)/pytest $(ARGS)

chaos: $(INSTALLED)
	PYTHONPATH=testing $(BIN)/python -m chaos $(ARGS)

bench: $(INSTALLED)
	PYTHONPATH=testing $(BIN)/python -m benchmarks $(ARGS)

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

format: $(INSTALLED)
	$(BIN)/ruff check --fix-only --quiet .
	$(BIN)/ruff format --quiet .

lock: $(BIN)/uv
	$(BIN)/uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate \
		pyproject.toml --group dev -o requirements.lock

$(INSTALLED): pyproject.toml requirements.lock | $(BIN)/uv
	@echo "Installing Python packages..."
	@$(BIN)/uv pip install --quiet --python $(BIN)/python --compile-bytecode -r requirements.lock -e .
	@touch $@

$(BIN)/uv:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Shoutan needs Python 3.11 or later: make PYTHON=python3.11")'
	@echo "Creating .venv..."
	@$(PYTHON) -m venv .venv
	@$(BIN)/pip install --quiet --disable-pip-version-check uv

# Secrets for docker compose. An existing .env is never touched.
env: .env
.env:
	@umask 077; for name in SHOUTAN_ADMIN_TOKEN POSTGRES_PASSWORD NATS_PASSWORD REDIS_PASSWORD GRAFANA_PASSWORD; do \
		echo "$$name=$$($(PYTHON) -c 'import secrets; print(secrets.token_hex(24))')"; done > $@
	@echo "Wrote .env. Add SHOUTAN_PUBLIC_URL, and your model's and WeChat's settings."
