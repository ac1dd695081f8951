---
- name: Look for notes and state on the host
  ansible.builtin.find:
    paths: ["{{ brain_vault_path }}", "{{ brain_paths.state }}"]
    patterns: ["*.md", state.db]
  register: backup_existing

- name: Refuse to replace them unasked
  ansible.builtin.assert:
    that: backup_existing.matched == 0 or backup_replace | bool
    fail_msg: >-
      This host has notes or state already. To set them aside in {{ brain_paths.state }} and restore
      all the same, add: -e backup_replace=true
    quiet: true

- name: Take over a repository that was copied here
  ansible.builtin.command:
    argv: [chown, -hR, "brain:brain-share", "{{ item }}"]
  loop: "{{ backup_local_folders }}"
  changed_when: true

- name: Make the folder for Syncthing's identity
  brain_files:
    files: [{path: "{{ syncthing_home }}", owner: brain, group: brain-share, mode: "0700"}]

- name: Fetch the snapshot, then stop the services and put it in place
  ansible.builtin.script:
    cmd: restore.sh {{ backup_folder }} {{ backup_script }} {{ backup_snapshot | quote }}
    executable: /bin/sh
  register: backup_restored

- name: Put today's SFTP key in place of the snapshot's
  ansible.builtin.import_tasks: ssh.yml

- name: Say what was restored
  ansible.builtin.debug:
    msg: "{{ backup_restored.stdout_lines | default([]) | select('match', 'restoring') | join }}"
