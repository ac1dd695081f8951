---
- name: Make sure of the host
  hosts: brains
  gather_facts: false
  tasks:
    - name: Refuse several hosts
      ansible.builtin.import_role: {name: brain, tasks_from: one_host}

- name: Install Second Brain with the notes and state from a backup
  ansible.builtin.import_playbook: site.yml
  vars:
    backup_restore: true
