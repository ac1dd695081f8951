---
- name: Find our units
  ansible.builtin.find:
    paths: "{{ brain_paths.units }}"
    patterns: brain[.-]*
    excludes: brain-firewall.service
    contains: "# Managed by Ansible"
    get_checksum: true
  register: units_found
