---
- name: Carry the local backups, Claude Code's login and the workspace to the controller
  vars:
    backup_carried: "{{ backup_local_folders + [brain_paths.agent] + brain_workspace_folders }}"
  block:
    # The login user's own, since as root `fetch` would take the whole file into memory.
    - name: Make a private file for them
      ansible.builtin.tempfile: {path: /var/tmp, prefix: brain-move.}
      become: false
      register: backup_packed

    - name: Pack them
      ansible.builtin.shell: |
        set -e -o pipefail
        tar -c -C / {{ backup_carried | map('relpath', '/') | map('quote') | join(' ') }} |
          dd of={{ backup_packed.path | quote }} bs=1M conv=nocreat status=none
      args: {executable: /bin/bash}
      changed_when: true

    - name: Fetch them
      ansible.builtin.fetch:
        src: "{{ backup_packed.path }}"
        dest: "{{ backup_parcel }}"
        flat: true
      become: false
  always:
    - name: Delete the private file
      ansible.builtin.file:
        path: "{{ backup_packed.path }}"
        state: absent
      when: backup_packed.path | default('') != ''
