---
# The first half of `make move`. The second is restore.yml, on the new server.
- name: Stop the old server, and fetch what the new one needs
  hosts: brains
  gather_facts: false
  become: true
  vars:
    backup_first: true
  tasks:
    - name: Refuse several hosts
      ansible.builtin.import_role: {name: brain, tasks_from: one_host}
    - name: Refuse to move without backups
      ansible.builtin.import_role: {name: backup, tasks_from: require}
    - name: Stop the services
      ansible.builtin.import_role: {name: units, tasks_from: stop}
    - name: Make a last backup
      ansible.builtin.import_role: {name: backup, tasks_from: now}
    - name: Fetch what a remote backup would not hold
      ansible.builtin.import_role: {name: backup, tasks_from: pack}
