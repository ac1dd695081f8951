---
- name: Check the backup's schedule
  ansible.builtin.command:
    argv: [systemd-analyze, calendar, "{{ backup_schedule }}"]
  check_mode: false
  changed_when: false

- name: Make the backup's folders
  ansible.builtin.file:
    path: "{{ item.path }}"
    state: directory
    owner: "{{ item.owner }}"
    mode: "{{ item.mode }}"
  loop:
    - {path: "{{ backup_folder }}", owner: root, mode: "0700"}
    - {path: "{{ backup_script | dirname }}", owner: root, mode: "0755"}
  loop_control: {label: "{{ item.path }}"}

- name: Make the local repository's folder
  ansible.builtin.file:
    path: "{{ item }}"
    state: directory
    owner: brain
    mode: "0700"
  loop: "{{ backup_local_folders }}"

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
  vars:
    backup_kept_key: "{{ lookup('file', backup_key_copy) if backup_key_copy is file else '' }}"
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
  when: backup_key | length == 0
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

- name: Write the backup's key and address
  ansible.builtin.copy:
    content: "{{ item.value }}"
    dest: "{{ backup_folder }}/restic-{{ item.key }}"
    mode: "0600"
  loop:
    - {key: key, value: "{{ backup_chosen_key }}"}
    - {key: environment, value: "{{ lookup('template', 'environment.j2') }}"}
  no_log: true
  diff: false
  notify: Make a backup

- name: Write the backup's script
  ansible.builtin.template:
    src: backup.sh.j2
    dest: "{{ backup_script }}"
    mode: "0755"
    validate: bash -n %s
  notify: Make a backup

- name: See whether there has ever been a backup
  ansible.builtin.stat:
    path: "{{ brain_paths.state }}/backup.ok"
  register: backup_done
  changed_when: not backup_done.stat.exists
  notify: Make a backup
