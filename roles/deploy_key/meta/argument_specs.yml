---
argument_specs:
  main:
    short_description: The SSH key with which the server reaches the vault's git remote
    options:
      deploy_key_known_hosts:
        description: The git host's lines for known_hosts. Without them, its first key is trusted.
        type: list
        elements: str
        default: []
