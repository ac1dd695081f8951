---
argument_specs:
  main:
    short_description: Removes the services, the programs, the keys and the firewall
    options:
      uninstall_data:
        description: Whether to delete the vault, the state, local backups and the users too.
        type: bool
        default: false
      uninstall_confirm:
        description: The host's name, for a script that deletes data and cannot type it when asked.
        default: ""
