---
- name: Set up unattended upgrades
  ansible.builtin.template:
    src: apt.conf.j2
    dest: "{{ updates_file }}"
    mode: "0644"
    validate: apt-config -c %s dump
