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
      - "{{ backup_typed_key or backup_kept_key }}"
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
