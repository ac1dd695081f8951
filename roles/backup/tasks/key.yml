---
# The host's key comes before the controller's, so that a second controller does not replace it.
- name: List the keys that may be meant
  ansible.builtin.set_fact:
    backup_keys: >-
      {{ [backup_key | string] if backup_key
         else (backup_known | reverse if backup_restore | bool else backup_known) | select | unique
         or [lookup('password', '/dev/null', length=40, chars=['ascii_letters', 'digits'])] }}
    backup_is_new: >-
      {{ backup_found.environment | b64decode != lookup('template', 'environment.j2') }}
  vars:
    backup_known:
      - "{{ backup_found.key | b64decode }}"
      - "{{ backup_kept_key or backup_typed_key }}"
  no_log: true

- name: Try the key against the backups
  brain_backup_key:
    keys: "{{ backup_keys }}"
    environment: "{{ backup_variables }}"
    file: "{{ backup_uploaded_file if backup_file else omit }}"
    # A new host's key may not be saved anywhere yet, so its first backup makes the repository.
    missing: >-
      {{ 'refuse' if backup_restore | bool else 'create' if backup_found.key else 'allow' }}
  register: backup_tried
  when: backup_restore | bool or backup_is_new or backup_keys != [backup_found.key | b64decode]

- name: Refuse a key that does not open the backups
  ansible.builtin.assert:
    that: backup_tried['index'] | default(0) is not none
    fail_msg: >-
      {{ backup_file or 'backup_repository' }} has another key than
      {{ 'backup_key' if backup_key else 'the one typed' if backup_typed_key
         else 'the one in ' ~ backup_key_copy }}. No key was changed. Give the right one there.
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
