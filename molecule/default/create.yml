---
- name: Create
  hosts: localhost
  gather_facts: false
  tasks:
    - name: Boot the guest
      ansible.builtin.command:
        argv: ["{{ playbook_dir }}/../guest/guest.sh", up, first]
      changed_when: true
