---
- name: Destroy
  hosts: localhost
  gather_facts: false
  tasks:
    - name: Remove the guests
      ansible.builtin.command:
        argv: ["{{ playbook_dir }}/../guest/guest.sh", down, "{{ item }}"]
      loop: [first, second, older, rented, spare, discord]
      changed_when: true
