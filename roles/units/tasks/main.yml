---
# Once, since a variable would be worked out again at each use.
- name: Plan the units
  ansible.builtin.set_fact:
    units_plan: >-
      {{ units_services
         | plan_units(brain_secrets_given, brain_names.read_by, brain_paths, units_folder) }}

- name: Write the units and the `brain` command, and delete units no longer wanted
  brain_files:
    files: "{{ units_files + [units_command] }}"
    prune: ["{{ units_folder }}/brain-*"]
    keep: ["{{ firewall_unit }}"]
    marker: "# Managed by Ansible"
