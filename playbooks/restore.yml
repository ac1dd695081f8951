---
- name: Install Second Brain with the notes and state from a backup
  ansible.builtin.import_playbook: site.yml
  vars:
    backup_restore: true
