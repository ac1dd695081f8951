---
backup_packages: [restic]
backup_folder: /etc/brain-backup
backup_script: /usr/local/libexec/brain-backup
backup_local_folders: "{{ [backup_repository] if backup_repository.startswith('/') else [] }}"
backup_key_copy: "{{ backup_key_file | expanduser }}"
backup_kept_key: "{{ lookup('file', backup_key_copy) if backup_key_copy is file else '' }}"
backup_ssh_folder: "{{ brain_paths.state }}/.ssh"
