---
- name: Set up backups
  ansible.builtin.import_tasks: install.yml
  when: backup_enabled | bool

- name: Restore a backup
  ansible.builtin.import_tasks: restore.yml
  when: backup_restore | bool
