BIN := $(CURDIR)/.venv/bin
EXPORT := .tools/bin/uv export --quiet --no-emit-project --no-header --no-annotate
export PATH := $(BIN):$(CURDIR)/.tools/bin:$(PATH)

.PHONY: setup run test lint lock

setup:  ## Install everything that the other targets need
	@scripts/setup.sh

run: setup  ## Run every unit on this machine
	@$(BIN)/brain run

test: lint lint-ansible  ## Lint, type-check and test
	@scripts/apt-install.sh espeak-ng syncthing
	$(BIN)/pytest -n 2

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

lock:  ## Pin the dependencies in pyproject.toml, with hashes and no URLs
	$(EXPORT) --no-dev -o requirements/app.txt
	$(EXPORT) --no-dev --all-extras -o requirements/extras.txt
	$(EXPORT) --all-extras -o requirements/dev.txt

-include deploy.mk
