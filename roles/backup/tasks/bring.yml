---
- name: Refuse to replace notes and state unasked
  ansible.builtin.assert:
    that: not (backup_found.has_notes or backup_found.has_state) or backup_replace | bool
    fail_msg: >-
      This host has notes or state already. To set them aside in {{ brain_paths.state }} and restore
      all the same: ARGS="-e backup_replace=true"
    quiet: true

# A move looks ahead in this mode, before it stops the old server. A real run asks for the key.
- name: Refuse to go on without the key
  ansible.builtin.assert:
    that: (backup_key or backup_kept_key or backup_found.key) | length > 0
    fail_msg: >-
      There is no key in {{ backup_key_copy }}. Save the backup key in that file, or set
      backup_key_file to the file that has it.
    quiet: true
  when: ansible_check_mode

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
