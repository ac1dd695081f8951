---
- name: Look for the backup's unit
  ansible.builtin.stat:
    path: "{{ brain_paths.units }}/brain-backup.service"
  register: backup_unit

- name: Refuse a host that makes no backups
  ansible.builtin.assert:
    that: backup_unit.stat.exists
    fail_msg: A move goes through a backup. Deploy with backup_enabled set to true first.
    quiet: true
