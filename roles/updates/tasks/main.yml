---
- name: Set up unattended upgrades
  brain_files:
    files:
      - path: "{{ updates_file }}"
        content: "{{ lookup('template', 'apt.conf.j2') }}"
        mode: "0644"
        validate: apt-config -c %s dump
