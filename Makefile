BIN := $(CURDIR)/.venv/bin
EXPORT := .tools/bin/uv export --quiet --no-emit-project --no-header --no-annotate
export PATH := $(BIN):$(CURDIR)/.tools/bin:$(PATH)
.DEFAULT_GOAL := setup

.PHONY: help setup gateway run test-tools test test-newest lint bench docs locales lock

help:  ## List the targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "  make %-13s %s\n", $$1, $$2 }' $(MAKEFILE_LIST)

setup:  ## Install the app and the tools to work on it
	@scripts/setup.sh

gateway: setup  ## Install LiteLLM, for OpenAI and Gemini
	@scripts/gateway.sh

run: setup  ## Run every unit on this machine
	@$(BIN)/brain run

test-tools: gateway
	@scripts/apt-install.sh chromium espeak-ng faketime git-lfs gpg sqlite3 syncthing

# By default xdist would leave the files of one long test to the end, with a worker idle.
test: test-tools lint lint-ansible  ## Lint, type-check and test
	$(BIN)/pytest -n 2 --dist loadfile --no-loadscope-reorder

test-newest: test-tools  ## Test the installed wheel and the quick parts on the newest Python
	@scripts/newest-python.sh
	.newest/bin/pytest -p no:cacheprovider --quiet tests/test_package.py -k 'not [git]' \
	  $(addprefix tests/,agent channels commands memory/query memory/search store text units vault)

lint: setup  ## Lint and type-check the Python
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

SIZES ?= 100 10000 100000
BY_SIZE := kept turns pages today query "tasks speed" "jobs reports" "jobs nightly" "memory speed"
bench: setup  ## Time every feature, in vaults of each of SIZES notes; see docs/benchmarks.md
	@for notes in $(SIZES); do for run in $(BY_SIZE); \
	  do echo "== $$run $$notes"; $(BIN)/python -m tests.bench.$$run $$notes || exit; done; done
	@for run in "turns --year 10000" move capture discord terminal web_chat "memory turn" filing day bare \
	  "jobs fire" household sync; \
	  do echo "== $$run"; $(BIN)/python -m tests.bench.$$run || exit; done
	@$(MAKE) --no-print-directory bench-deploy

docs: setup  ## Write the generated parts of the manual again
	$(BIN)/python -m tests.test_reference
	$(BIN)/python -m tests.agent.gate.test_policy
	$(BIN)/python -m tests.roles.test_variables

locales: setup  ## Bring the catalogues' English texts up to date; then translate the new ones
	$(BIN)/pybabel --quiet extract -F pyproject.toml -k Translatable --no-location --sort-output \
	  -o .venv/brain.pot app/brain
	for code in ru tr uz; do $(BIN)/pybabel --quiet update --no-fuzzy-matching --ignore-obsolete \
	  --ignore-pot-creation-date -l $$code -i .venv/brain.pot -o app/brain/locales/$$code.po; done

lock:  ## Pin the dependencies in pyproject.toml, with hashes and no URLs
	@# uv.lock names the registry and is not committed, so it is made again from the pins that are.
	rm -f uv.lock
	sed -n 's/^\([a-z0-9].*\) \\$$/--upgrade-package=\1/p' requirements/dev.txt \
		| tr '\n' '\0' | xargs -0 .tools/bin/uv lock --quiet
	$(EXPORT) --no-dev -o requirements/app.txt
	$(EXPORT) --no-dev --all-extras -o requirements/extras.txt
	$(EXPORT) --all-extras -o requirements/dev.txt
	@# The package that is left out is LiteLLM's paid part, which is not open source.
	.tools/bin/uv pip compile --quiet --generate-hashes --no-header --no-annotate --python-version 3.11 \
		--no-emit-package litellm-enterprise requirements/gateway.in -o requirements/gateway.txt
	.tools/bin/uv pip compile --quiet --generate-hashes --no-header --no-annotate --python-version 3.11 \
		--universal requirements/controller.in -o requirements/controller.txt

-include deploy.mk
