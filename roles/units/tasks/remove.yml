---
- name: Delete the units
  brain_units:
    folder: "{{ brain_paths.units }}"
    units: {}
  register: units_deleted

- name: Delete the `brain` command
  ansible.builtin.file:
    path: "{{ brain_paths.command }}"
    state: absent

- name: Have systemd forget the units
  ansible.builtin.shell: |
    set -e
    systemctl stop brain.slice
    systemctl daemon-reload
    systemctl reset-failed 'brain-*'
  changed_when: units_deleted is changed
