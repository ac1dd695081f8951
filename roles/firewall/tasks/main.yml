---
- name: Set up or remove the firewall
  ansible.builtin.include_tasks: "{{ 'install.yml' if firewall_enabled | bool else 'remove.yml' }}"
