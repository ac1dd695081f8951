---
- name: Switch to the earlier release, and check its health
  brain_rollout:
    paths: "{{ brain_paths }}"
    trial_seconds: "{{ rollout_trial_seconds }}"
    old_database: "{{ rollout_old_database }}"

- name: Ask which release runs
  ansible.builtin.command: "{{ brain_paths.command }} --version"
  register: rollout_version
  changed_when: false

- name: Say which release runs
  ansible.builtin.debug:
    msg: "Now running: {{ rollout_version.stdout }}. The next deploy installs the checkout again."
  when: not ansible_check_mode
