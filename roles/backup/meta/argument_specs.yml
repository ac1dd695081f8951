---
argument_specs:
  main:
    short_description: Encrypted backups of the vault and the state with restic, and their restore
    options:
      backup_enabled:
        description: Whether to make backups.
        type: bool
        default: true
      backup_repository:
        description: A folder on the server, or any restic address such as `s3:...` or `sftp:...`.
        default: /var/backups/brain
        no_log: true
      backup_chat_copy:
        description: Whether the admin's chat keeps a copy while the notes reach no other place.
        type: bool
        default: true
      backup_environment:
        description: Variables that the repository needs, such as `AWS_ACCESS_KEY_ID`.
        type: dict
        default: {}
        no_log: true
      backup_ssh_key:
        description: The private SSH key that opens an `sftp:` repository.
        default: ""
        no_log: true
      backup_key:
        description: The repository's password. By default one is made and kept in the next file.
        default: ""
        no_log: true
      backup_key_file:
        description: Where the controller keeps its copy of that password.
        default: ~/.config/brain/backup-keys/{{ inventory_hostname }}
      backup_schedule:
        description: When to back up, as a systemd calendar time in the owner's zone.
        default: "04,10,16,22:30"
      backup_keep:
        description: How many snapshots to keep, by restic's `--keep-` periods.
        type: dict
        default: {last: 8, daily: 14, weekly: 8, monthly: 12}
      backup_first:
        description: Whether an upgrade, a rollback, a restore and an uninstall begin with a backup.
        type: bool
        default: true
      backup_snapshot:
        description: The snapshot that a restore takes.
        default: latest
      backup_file:
        description: A copy from the chat, on the controller, for a restore to take instead.
        default: ""
      backup_replace:
        description: Whether a restore may set aside notes and state that are on the host.
        type: bool
        default: false
      backup_restore:
        description: Set by `playbooks/restore.yml`.
        type: bool
        default: false
      backup_parcel:
        description: Set by `make move`.
        default: ""
