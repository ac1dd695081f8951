---
- name: Delete our settings for unattended upgrades
  ansible.builtin.file:
    path: "{{ updates_file }}"
    state: absent
