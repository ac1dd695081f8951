---
# Disabled meanwhile, so that a reboot lets us in too. An earlier deploy may have left its timer.
- name: Load the rules, and have the host drop them in two minutes should they lock us out
  ansible.builtin.shell: |
    set -e
    systemctl stop brain-unlock.timer 2>/dev/null || true
    systemd-run --unit brain-unlock --collect --on-active 120 --timer-property AccuracySec=1 \
      systemctl stop brain-firewall
    systemctl disable brain-firewall
    systemctl restart brain-firewall
  changed_when: true

- name: Close the connection
  ansible.builtin.meta: reset_connection

- name: Keep the rules, if a new connection works
  ansible.builtin.shell: |
    set -e
    systemctl stop brain-unlock.timer
    systemctl enable --now brain-firewall
  changed_when: true
