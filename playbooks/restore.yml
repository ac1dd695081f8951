---
- name: Make sure of the host
  hosts: brains
  gather_facts: false
  tasks:
    - name: Refuse several hosts
      ansible.builtin.import_role: {name: brain, tasks_from: one_host}

    # Not as extra variables, which would also take the controller's own tasks there.
    - name: Turn to the new server of a move
      ansible.builtin.set_fact:  # noqa: var-naming[no-jinja]
        "{{ item.key }}": "{{ item.value }}"
      loop: "{{ move_to | default({}) | dict2items }}"

- name: Install Second Brain with the notes and state from a backup
  ansible.builtin.import_playbook: site.yml
  vars:
    backup_restore: true
