---
- name: Make the backup's folders
  ansible.builtin.file:
    path: "{{ item }}"
    state: directory
    owner: "{{ 'root' if item == backup_folder else 'brain' }}"
    mode: "0700"
  loop: "{{ [backup_folder] + backup_local_folders }}"

- name: Set up the login to an SFTP repository
  ansible.builtin.import_tasks: ssh.yml

- name: Choose a key that works, and keep it
  ansible.builtin.import_tasks: key.yml

- name: Make the folder for the backup's script
  ansible.builtin.command:
    argv: [install, -d, "{{ backup_script | dirname }}"]
    creates: "{{ backup_script | dirname }}"

- name: Write the backup's script
  ansible.builtin.template:
    src: backup.sh.j2
    dest: "{{ backup_script }}"
    mode: "0755"
    validate: bash -n %s
  notify: Make a backup

- name: Check the schedule, and have a backup that failed tried again
  ansible.builtin.command:
    argv: [systemd-analyze, calendar, "{{ backup_schedule }}"]
  check_mode: false
  changed_when: not backup_found.is_backed_up
  notify: Make a backup
