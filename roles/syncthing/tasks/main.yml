---
- name: Set up Syncthing
  ansible.builtin.include_tasks: install.yml
  when: syncthing_enabled | bool

# The rollout removes its unit. Its identity stays, so that the devices know it again later.
- name: Remove Syncthing's settings
  ansible.builtin.file:
    path: "{{ syncthing_config }}"
    state: absent
  when: not syncthing_enabled | bool
