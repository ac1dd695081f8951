---
- name: Write the units
  ansible.builtin.template:
    src: "{{ item.file.split('.') | last }}.j2"
    dest: "{{ units_folder }}/{{ item.file }}"
    mode: "0644"
  loop: "{{ units_plan.files }}"
  loop_control: {label: "{{ item.file }}"}

- name: Look for units that are no longer wanted
  ansible.builtin.find:
    paths: "{{ units_folder }}"
    patterns: brain-*
    contains: "# Managed by Ansible"
    excludes: "{{ units_plan.files | map(attribute='file') + [firewall_unit | basename] }}"
  register: units_retired

- name: Delete units that are no longer wanted
  ansible.builtin.file:
    path: "{{ item }}"
    state: absent
  loop: "{{ units_retired.files | map(attribute='path') }}"

- name: Write the `brain` command
  ansible.builtin.template:
    src: brain.sh.j2
    dest: "{{ units_wrapper }}"
    mode: "0755"
    validate: bash -n %s
