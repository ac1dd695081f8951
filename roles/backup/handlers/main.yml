---
# At once, so that a fault shows while the owner is looking.
- name: Make a backup
  ansible.builtin.shell: |
    since=$(date +%s)
    systemctl start brain-backup.service && exit
    journalctl --sync
    journalctl --identifier brain-backup --since "@$since" --output cat >&2
    exit 1
  changed_when: true
  # An older snapshot that was just restored must not become the latest.
  when: [backup_enabled | bool, not backup_restore | bool or backup_snapshot == 'latest']
