---
- name: Read the key that the host has
  ansible.builtin.slurp:
    src: "{{ backup_folder }}/restic-key"
  register: backup_host_key
  failed_when: false
  no_log: true

# The host's comes before the controller's, so that a second controller does not replace it.
- name: Choose the key
  ansible.builtin.set_fact:
    backup_chosen_key: >-
      {{ backup_key
         or (backup_kept_key if backup_restore | bool else '')
         or backup_host_key.content | default('') | b64decode
         or backup_kept_key
         or lookup('password', '/dev/null', length=40, chars=['ascii_letters', 'digits']) }}
  no_log: true

- name: Refuse to restore without the key
  ansible.builtin.assert:
    that: backup_key | length > 0 or backup_key_copy is file or backup_host_key.content is defined
    fail_msg: >-
      There is no key in {{ backup_key_copy }}. Set backup_key_file to the old host's key file, or
      backup_key to the key.
    quiet: true
  when: backup_restore | bool

- name: Keep the key on the controller
  delegate_to: localhost
  become: false
  when: [backup_key | length == 0, backup_kept_key != backup_chosen_key]
  block:
    - name: Make the folder for the key
      ansible.builtin.command:
        argv: [mkdir, -p, "{{ backup_key_copy | dirname }}"]
        creates: "{{ backup_key_copy | dirname }}"

    - name: Keep the key in {{ backup_key_copy }}
      ansible.builtin.copy:
        content: "{{ backup_chosen_key }}"
        dest: "{{ backup_key_copy }}"
        mode: "0600"
        backup: true
      no_log: true
      diff: false

- name: Write the backup's folders and script
  brain_files:
    files: >-
      {{ backup_files
         + backup_local_folders | at_paths(owner='brain', group='brain-share', mode='0700') }}
  vars:
    backup_files:
      - {path: "{{ backup_folder }}", mode: "0700"}
      - path: "{{ backup_script }}"
        content: "{{ lookup('template', 'backup.sh.j2') }}"
        mode: "0755"
        validate: bash -n %s
  notify: Make a backup

- name: Write the backup's key and address
  brain_files:
    files:
      - {path: "{{ backup_folder }}/restic-key", content: "{{ backup_chosen_key }}", mode: "0600"}
      - path: "{{ backup_folder }}/restic-environment"
        content: "{{ lookup('template', 'environment.j2') }}"
        mode: "0600"
  no_log: true
  diff: false
  notify: Make a backup

- name: Set up the login to an SFTP repository
  ansible.builtin.import_tasks: ssh.yml

- name: Check the schedule, and see whether the last backup worked
  ansible.builtin.shell: |
    systemd-analyze calendar {{ backup_schedule | quote }} >/dev/null || exit
    [ -e {{ brain_paths.state }}/backup.ok ] || echo due
    ! systemctl --quiet is-failed brain-backup || echo due
  register: backup_state
  check_mode: false
  changed_when: backup_state.stdout != ''
  notify: Make a backup
