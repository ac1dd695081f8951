---
- name: Delete the programs, the settings and the keys
  ansible.builtin.file:
    path: "{{ item }}"
    state: absent
  loop:
    - "{{ brain_paths.program }}"
    - "{{ brain_paths.settings }}"
    - "{{ brain_paths.handover }}"
    - "{{ brain_paths.caddy }}"
    - "{{ backup_script }}"
    - "{{ backup_folder }}/restic-environment"
    - "{{ backup_ssh_folder }}/backup-key"

- name: Delete the data
  when: uninstall_data | bool
  block:
    # The variables were not checked, so only what the services own is deleted.
    - name: Look at the data's folders
      ansible.builtin.stat:
        path: "{{ item }}"
      loop: >-
        {{ [brain_vault_path, brain_paths.state, brain_paths.agent, brain_paths.syncthing]
           + backup_local_folders }}
      register: uninstall_folders

    - name: Delete the vault, the state and the local backups
      ansible.builtin.file:
        path: "{{ item }}"
        state: absent
      loop: >-
        {{ uninstall_folders.results | selectattr('stat.pw_name', 'defined')
           | selectattr('stat.pw_name', 'in', ['brain', 'brain-agent'])
           | map(attribute='item') + [backup_folder] }}

    - name: Delete the users
      ansible.builtin.user:
        name: "{{ item }}"
        state: absent
      loop: [brain, brain-agent]

    - name: Delete the group
      ansible.builtin.group:
        name: brain-share
        state: absent
