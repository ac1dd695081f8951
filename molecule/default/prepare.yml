---
- name: Prepare
  hosts: brains
  gather_facts: false
  become: true
  tasks:
    - name: Run a service of the owner's, which the firewall must not cut off
      ansible.builtin.command: >-
        systemd-run --unit their-site --working-directory /usr/share/doc python3 -m http.server 8080
      changed_when: true
