---
- name: Refuse to replace notes and state unasked
  ansible.builtin.assert:
    that: not (backup_found.has_notes or backup_found.has_state) or backup_replace | bool
    fail_msg: >-
      This host has notes or state already. To set them aside in {{ brain_paths.state }} and restore
      all the same: ARGS="-e backup_replace=true"
    quiet: true

- name: Ask for the key, if neither the controller nor the host has one
  ansible.builtin.pause:
    prompt: The backup key
    echo: false
  register: backup_asked
  no_log: true
  when: [not (backup_key or backup_kept_key or backup_found.key), not ansible_check_mode]

- name: Refuse to restore without the key
  ansible.builtin.assert:
    that: (backup_key or backup_kept_key or backup_found.key or backup_typed_key) | length > 0
    fail_msg: >-
      There is no key in {{ backup_key_copy }}. Save the backup key in that file, or set
      backup_key_file to the file that has it.
    quiet: true

- name: Upload the copy from the chat
  ansible.builtin.copy:
    src: "{{ backup_file }}"
    dest: "{{ backup_uploaded_file }}"
    owner: brain
    mode: "0600"
  diff: false
  when: backup_file | length > 0

- name: Unpack what came from the old server
  ansible.builtin.unarchive:
    src: "{{ backup_parcel }}"
    dest: /
  diff: false
  when: [backup_parcel | length > 0, not ansible_check_mode]

- name: Take over a repository that was copied here
  ansible.builtin.command:
    argv: [chown, -hR, "brain:brain-share", "{{ item }}"]
    removes: "{{ item }}"
  loop: "{{ backup_local_folders }}"
