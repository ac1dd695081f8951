---
# Once, since a variable would be worked out again at each use.
- name: Plan the units
  ansible.builtin.set_fact:
    units_plan: "{{ units_services | plan_units(brain_checked.secrets, brain_paths) }}"

- name: Look at the units that are there
  ansible.builtin.import_tasks: find.yml

- name: Write the units
  ansible.builtin.template:
    src: "{{ units_template }}"
    dest: "{{ units_path }}"
    mode: "0644"
    validate: systemd-analyze verify --recursive-errors=no %s:{{ item.file }}
  loop: "{{ units_plan.files }}"
  loop_control: {label: "{{ item.file }}"}
  # `template` would ask the host twice about each file, only to find it unchanged.
  when: units_checksums.get(units_path) != lookup('template', units_template) | hash('sha1')
  vars:
    units_template: "{{ item.file.split('.') | last }}.j2"
    units_path: "{{ brain_paths.units }}/{{ item.file }}"
    units_checksums: "{{ units_found.files | items2dict(key_name='path', value_name='checksum') }}"

- name: Delete the units that are no longer wanted
  ansible.builtin.file:
    path: "{{ brain_paths.units }}/{{ item }}"
    state: absent
  loop: >-
    {{ units_found.files | map(attribute='path') | map('basename')
       | difference(units_plan.files | map(attribute='file')) }}

- name: Write the `brain` command
  ansible.builtin.template:
    src: brain.sh.j2
    dest: "{{ brain_paths.command }}"
    mode: "0755"
    validate: bash -n %s
