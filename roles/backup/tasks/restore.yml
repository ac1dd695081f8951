---
- name: Make the folder for Syncthing's identity
  ansible.builtin.file:
    path: "{{ brain_paths.syncthing }}"
    state: directory
    owner: brain
    group: brain-share
    mode: "0700"

# Nothing is stopped until it is here.
- name: Fetch the backup
  ansible.builtin.command:
    argv: >-
      {{ [backup_script]
         + (['unpack', backup_uploaded_file] if backup_file else ['fetch', backup_snapshot]) }}
  register: backup_fetched
  changed_when: true

- name: Stop the services, back up what is there, and put the backup in its place
  ansible.builtin.shell: |
    set -e
    if [ -e {{ brain_paths.units }}/brain.target ]; then
      systemctl stop brain.target $(systemctl show -P ConsistsOf brain.target)
    fi
    {% if backup_found.has_state and backup_first | bool %}
    {{ backup_script }} save_replaced || echo "What was there is set aside, but is in no snapshot."
    {% endif %}
    {{ backup_script }} place
  register: backup_placed
  changed_when: true

- name: Put today's SFTP key in place of the snapshot's
  ansible.builtin.import_tasks: ssh.yml

- name: Say what was restored
  ansible.builtin.debug:
    msg: "{{ backup_fetched.stdout_lines + backup_placed.stdout_lines }}"
  when: not ansible_check_mode
