---
# Once, since a variable would be worked out again at each use.
- name: Plan the units
  ansible.builtin.set_fact:
    units_plan: "{{ units_services | plan_units(brain_checked.secrets, brain_paths) }}"

- name: Fill in their templates
  ansible.builtin.set_fact:
    units_texts: "{{ units_texts | default({}) | combine({item.file: units_text}) }}"
  loop: "{{ units_plan.files }}"
  loop_control: {label: "{{ item.file }}"}
  vars:
    units_text: "{{ lookup('template', item.file.split('.') | last ~ '.j2') }}"

- name: Write the units, and delete those that are no longer wanted
  brain_units:
    folder: "{{ brain_paths.units }}"
    units: "{{ units_texts }}"

- name: Write the `brain` command
  ansible.builtin.template:
    src: brain.sh.j2
    dest: "{{ brain_paths.command }}"
    mode: "0755"
    validate: bash -n %s
