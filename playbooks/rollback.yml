---
- name: Go back to the release before the last upgrade
  hosts: brains
  gather_facts: false
  become: true
  tasks:
    - name: Refuse several hosts
      ansible.builtin.import_role: {name: brain, tasks_from: one_host}
    - name: Make a backup
      ansible.builtin.import_role: {name: backup, tasks_from: now}
    - name: Switch to the earlier release
      ansible.builtin.import_role: {name: rollout, tasks_from: back}
