---
- name: Read the key and the address that the host has, and see what else is there
  ansible.builtin.command:
    cmd: >-
      sh -s {{ backup_folder }} {{ brain_paths.state }} {{ brain_vault_path }}
      {{ brain_paths.program }}
    stdin: "{{ lookup('file', 'survey.sh') }}"
  register: backup_survey
  check_mode: false
  changed_when: false
  no_log: true

- name: Set up backups
  when: backup_enabled | bool or backup_restore | bool
  vars:
    backup_found: "{{ backup_survey.stdout | from_yaml }}"
  block:
    - name: Get ready for a restore
      ansible.builtin.import_tasks: bring.yml
      when: backup_restore | bool

    - name: Install the script, and a key that works
      ansible.builtin.import_tasks: install.yml

    - name: Restore a backup
      ansible.builtin.import_tasks: restore.yml
      when: backup_restore | bool

    # Not through its unit, which may still be the one for an earlier repository.
    - name: Make a backup before the upgrade
      ansible.builtin.command: "{{ backup_script }} save"
      register: backup_saved
      changed_when: true
      failed_when: false
      when:
        - backup_first | bool and not backup_restore | bool
        - backup_found.has_state and backup_found.release != release_folder

    - name: Refuse to upgrade without it
      ansible.builtin.fail:
        msg: >-
          The backup failed, so nothing was upgraded: {{ backup_saved.stderr }}
          To go on without one: ARGS="-e backup_first=false"
      when: backup_saved.rc | default(0) != 0
