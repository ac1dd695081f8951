# The server: deploying to it, and testing that. ARGS goes to ansible-playbook.
DEBIAN ?= 13
SEALED = $(shell grep -rls '^$$ANSIBLE_VAULT' inventory)
UNSEAL = $(if $(ANSIBLE_VAULT_PASSWORD_FILE),,$(if $(SEALED),--ask-vault-pass))
PLAY = $(BIN)/ansible-playbook $(UNSEAL) $(if $(HOST),--limit $(HOST)) $(ARGS)
SECRETS = inventory/host_vars/$(or $(HOST),brain)/secrets.yml

.PHONY: deploy restore uninstall secrets lint-ansible guest-tools bench-deploy molecule molecule-all

deploy: setup inventory/hosts.yml  ## Install, upgrade or reconfigure the server
	$(PLAY) playbooks/site.yml

restore: setup inventory/hosts.yml  ## Build a server from its backups
	$(PLAY) playbooks/restore.yml

uninstall: setup inventory/hosts.yml  ## Remove the programs and keep the data
	$(PLAY) playbooks/uninstall.yml

secrets: setup  ## Edit the encrypted tokens of HOST
	@test -e $(SECRETS) || { mkdir -p $(dir $(SECRETS)) && \
	  $(BIN)/ansible-vault encrypt --output $(SECRETS) inventory/secrets.example; }
	$(BIN)/ansible-vault edit $(SECRETS)

inventory/hosts.yml:
	@cp inventory/hosts.example $@
	@echo "Name your server in $@, run 'make secrets', then run this again." && false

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
