---
- name: Try the keys that the inventory, the controller and the host have
  ansible.builtin.import_tasks: try_keys.yml

# The controller may be new, or a first deploy may have come before the restore and made a new key.
- name: Ask for the key, if none of those opens the backup
  ansible.builtin.pause:
    prompt: The backup key
    echo: false
  register: backup_asked
  no_log: true
  when: [backup_restore | bool, not backup_key, "backup_tried['index'] | default(0) is none"]

- name: Try the key that was typed
  ansible.builtin.include_tasks: try_keys.yml
  when: backup_typed_key | length > 0

- name: Refuse a key that does not open the backups
  ansible.builtin.assert:
    that: backup_tried['index'] | default(0) is not none
    fail_msg: >-
      {{ backup_file or 'backup_repository' }}
      {{ 'has another key than backup_key' if backup_key
         else 'has another key than the one typed' if backup_typed_key
         else 'needs its key in ' ~ backup_key_copy }}. No key was changed.
    quiet: true

- name: Try the copy's key against the remote repository too
  brain_backup_key:
    keys: ["{{ backup_keys[backup_tried['index'] | default(0)] }}"]
    environment: "{{ backup_variables }}"
    missing: allow
  register: backup_tried_too
  when: [backup_file | length > 0, backup_local_folders | length == 0]

- name: Refuse a repository that has another key
  ansible.builtin.assert:
    that: backup_tried_too['index'] | default(0) is not none
    fail_msg: backup_repository has another key than the copy. Name a new one. No key was changed.
    quiet: true

- name: Keep the key
  vars:
    backup_chosen_key: "{{ backup_keys[backup_tried['index'] | default(0)] }}"
  block:
    - name: Keep the key on the controller
      delegate_to: localhost
      become: false
      when: [not backup_key, backup_kept_key != backup_chosen_key]
      block:
        - name: Make the folder for the key
          ansible.builtin.command:
            argv: [mkdir, -p, "{{ backup_key_copy | dirname }}"]
            creates: "{{ backup_key_copy | dirname }}"

        - name: Save the backup key on the controller
          ansible.builtin.copy:
            content: "{{ backup_chosen_key }}"
            dest: "{{ backup_key_copy }}"
            mode: "0600"
            backup: true
          no_log: true
          diff: false

    - name: Write the backup's key and address
      ansible.builtin.copy:
        content: >-
          {{ backup_chosen_key if item == 'key' else lookup('template', 'environment.j2') }}
        dest: "{{ backup_folder }}/restic-{{ item }}"
        mode: "0600"
      loop: [key, environment]
      when: backup_is_new or backup_chosen_key != backup_found.key | b64decode
      no_log: true
      diff: false
      notify: Make a backup
