# The server: deploying to it, and testing that. HOST names one host; ARGS goes to ansible-playbook.
DEBIAN ?= 13
SERVER = @.controller/bin/python -m scripts.server $(if $(HOST),--host '$(HOST)')
# Ansible imports a cipher that it does not use, and the development lock's library warns of it.
export PYTHONWARNINGS := ignore:DSA is deprecated

.PHONY: controller deploy secrets rollback restore move uninstall
.PHONY: lint-ansible guest-tools bench-deploy molecule molecule-all

controller:
	@scripts/controller.sh

deploy: controller  ## Install, upgrade or reconfigure the server; the first time, it asks
	$(SERVER) deploy -- $(ARGS)

secrets: controller  ## Edit the encrypted tokens, in your EDITOR
	$(SERVER) secrets

rollback: controller  ## Go back to the release before the last upgrade
	$(SERVER) rollback -- $(ARGS)

restore: controller  ## Build a server from its backups, or from the chat's copy in FILE=
	$(SERVER) restore $(if $(FILE),--file "$$FILE") -- $(ARGS)

move: controller  ## Move everything to the new server TO=user@address
	$(SERVER) move '$(TO)' -- $(ARGS)

uninstall: controller  ## Remove the programs and keep the data
	$(SERVER) uninstall -- $(ARGS)

lint-ansible: setup
	$(BIN)/ansible-lint

guest-tools: setup
	scripts/apt-install.sh debian-archive-keyring mmdebstrap openssh-client slirp4netns systemd-container

bench-deploy: guest-tools  ## Time a deploy to a throwaway Debian guest; needs root
	DEBIAN=$(DEBIAN) $(BIN)/python -m tests.bench.deploy

molecule: guest-tools  ## Deploy to a throwaway Debian guest and test it; needs root
	DEBIAN=$(DEBIAN) $(BIN)/molecule test

molecule-all:  ## The same on Debian 12, then 13
	$(MAKE) molecule DEBIAN=12
	$(MAKE) molecule DEBIAN=13
