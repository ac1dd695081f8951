---
- name: Refuse to act on several hosts
  ansible.builtin.assert:
    that: ansible_play_hosts_all | length == 1
    fail_msg: >-
      This acts on one host at a time. Name one of {{ ansible_play_hosts_all | join(', ') }}, as in
      HOST={{ ansible_play_hosts_all | first }} for make, or with --limit.
    quiet: true
  # A failure here fails every host.
  run_once: true  # noqa: run-once[task]
