---
backup_enabled: true
backup_repository: /var/backups/brain
backup_chat_copy: true
backup_environment: {}
backup_ssh_key: ""
backup_key: ""
backup_key_file: ~/.config/brain/backup-keys/{{ inventory_hostname }}
backup_schedule: "04,10,16,22:30"
backup_keep: {last: 8, daily: 14, weekly: 8, monthly: 12}
backup_first: true
backup_snapshot: latest
backup_file: ""
backup_replace: false
backup_restore: false
backup_parcel: ""
