---
- name: Have the host drop the rules in two minutes, should they lock us out
  ansible.builtin.command: >-
    systemd-run --unit brain-unlock --collect --on-active 120 systemctl disable --now brain-firewall
  changed_when: true

- name: Load the rules
  ansible.builtin.systemd_service:
    name: brain-firewall
    state: restarted
    enabled: true
    daemon_reload: true

- name: Close the connection
  ansible.builtin.meta: reset_connection

- name: Keep the rules, since a new connection works
  ansible.builtin.systemd_service:
    name: brain-unlock.timer
    state: stopped
