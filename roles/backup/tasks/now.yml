---
# Through the unit, which every release has.
- name: Make a backup first
  ansible.builtin.shell: |
    [ -e {{ brain_paths.units }}/brain-backup.service ] || exit 0
    [ -e {{ brain_paths.state }}/state.db ] || exit 0
    since=$(date +%s)
    units=brain-backup.service
    if [ -e {{ brain_paths.units }}/brain-chat-copy.service ]; then
      runuser -u brain -- touch {{ brain_paths.state }}/chat-copy.asked
      units="$units brain-chat-copy.service"
    fi
    systemctl start $units 2>/dev/null && echo saved && exit
    journalctl --sync
    journalctl -t brain-backup -t brain-chat-copy --since "@$since" --output cat >&2
    exit 1
  register: backup_made
  changed_when: backup_made.stdout != ''
  failed_when: false
  when: backup_first | bool

- name: Refuse to go on without it
  ansible.builtin.fail:
    msg: >-
      The backup failed: {{ backup_made.stderr }} Nothing was deleted, and `make deploy` starts any
      service that was stopped.
      {{ '' if backup_parcel else 'To go on without a backup: ARGS="-e backup_first=false"' }}
  when: backup_made.rc | default(0) != 0
