---
- name: Verify
  hosts: localhost
  gather_facts: false
  tasks:
    - name: Use the server as its owner would, and break it
      ansible.builtin.command:
        cmd: >-
          {{ ansible_playbook_python | quote }} -m pytest -xv --tb=short --durations=10
          -n 2 --dist loadgroup molecule/default
        chdir: "{{ playbook_dir }}/../.."
      register: proofs
      changed_when: false

    - name: Show what was proved
      ansible.builtin.debug:
        msg: "{{ proofs.stdout }}"
