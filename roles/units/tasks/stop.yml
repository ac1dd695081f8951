---
- name: Stop the services, also for after a reboot
  ansible.builtin.shell: |
    set -e
    [ -e {{ brain_paths.units }}/brain.target ] || exit 0
    parts=$(systemctl show -P ConsistsOf brain.target)
    systemctl disable brain.target
    systemctl stop brain.target $parts
    echo stopped
  register: units_stopped
  changed_when: units_stopped.stdout != ''
