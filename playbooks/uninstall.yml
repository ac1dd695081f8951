---
- name: Remove Second Brain
  hosts: brains
  gather_facts: false
  become: true
  tasks:
    - name: Refuse several hosts
      ansible.builtin.import_role: {name: brain, tasks_from: one_host}
    - name: Ask before data is deleted
      ansible.builtin.import_role: {name: uninstall, tasks_from: confirm}
    - name: Stop the services
      ansible.builtin.import_role: {name: units, tasks_from: stop}
    - name: Make a last backup
      ansible.builtin.import_role: {name: backup, tasks_from: now}
    - name: Remove the firewall
      ansible.builtin.import_role: {name: firewall, tasks_from: remove}
    - name: Remove the settings for updates
      ansible.builtin.import_role: {name: updates, tasks_from: remove}
    - name: Remove the units
      ansible.builtin.import_role: {name: units, tasks_from: remove}
    - name: Remove the rest
      ansible.builtin.import_role: {name: uninstall}
