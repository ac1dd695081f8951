---
- name: Look at the units that are there
  ansible.builtin.import_tasks: find.yml

- name: Delete the units and the `brain` command
  ansible.builtin.file:
    path: "{{ item }}"
    state: absent
  loop: "{{ units_found.files | map(attribute='path') + [brain_paths.command] }}"

- name: Have systemd forget the units
  ansible.builtin.shell: |
    set -e
    systemctl stop brain.slice
    systemctl daemon-reload
    systemctl reset-failed 'brain-*'
  changed_when: units_found.matched > 0
