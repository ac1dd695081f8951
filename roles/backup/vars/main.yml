---
backup_packages: [gpg, restic]
backup_folder: /etc/brain-backup
backup_script: /usr/local/libexec/brain-backup
backup_local_folders: "{{ [backup_repository] if backup_repository.startswith('/') else [] }}"
backup_variables: "{{ backup_environment | combine({'RESTIC_REPOSITORY': backup_repository}) }}"
backup_key_copy: "{{ backup_key_file | expanduser }}"
backup_kept_key: "{{ lookup('file', backup_key_copy) if backup_key_copy is file else '' }}"
backup_typed_key: "{{ backup_asked.user_input | default('') | trim }}"
backup_ssh_folder: "{{ brain_paths.state }}/.ssh"
backup_uploaded_file: "{{ brain_paths.state }}/restore.tar.gz.gpg"

# Its unit finds out each hour whether the notes reach some other place, and then sends nothing.
backup_to_chat: >-
  {{ backup_enabled | bool and backup_chat_copy | bool and 'telegram' in brain_bots }}
