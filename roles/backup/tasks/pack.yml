---
- name: Carry the local backups, Claude Code's login and the workspace to the controller
  vars:
    backup_carried: "{{ backup_local_folders + [brain_paths.agent] + brain_workspace_folders }}"
  block:
    # The login user's own, since as root `fetch` would take the whole file into memory.
    - name: Make a private file for them
      ansible.builtin.command: mktemp -p /var/tmp brain-move.XXXXXX
      become: false
      register: backup_packed
      changed_when: true

    - name: Pack them
      ansible.builtin.shell: |  # noqa: command-instead-of-module
        set -e -o pipefail
        tar -c -C / {{ backup_carried | map('relpath', '/') | map('quote') | join(' ') }} |
          dd of={{ backup_packed.stdout | quote }} bs=1M conv=nocreat status=none
      args: {executable: /bin/bash}
      changed_when: true

    - name: Fetch them
      ansible.builtin.fetch:
        src: "{{ backup_packed.stdout }}"
        dest: "{{ backup_parcel }}"
        flat: true
      become: false
  always:
    - name: Delete the private file
      ansible.builtin.file:
        path: "{{ backup_packed.stdout }}"
        state: absent
      when: backup_packed.stdout | default('') != ''
