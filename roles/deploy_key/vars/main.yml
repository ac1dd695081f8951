---
deploy_key_remote: "{{ brain_values.VAULT_GIT_REMOTE | default('', true) }}"
# In the state folder, which the agent's user cannot enter. Backups hold it.
deploy_key_folder: "{{ brain_paths.state }}/.ssh"
