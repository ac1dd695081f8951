---
- name: Stop the services
  ansible.builtin.shell: |
    [ -e {{ units_folder }}/brain.target ] || exit 0
    parts=$(systemctl show -P ConsistsOf brain.target)
    systemctl disable brain.target
    systemctl stop brain.target brain.slice $parts
    systemctl reset-failed 'brain-*'
    echo stopped
  register: uninstall_stopped
  changed_when: uninstall_stopped.stdout != ''

- name: Delete the units, the programs, the settings and the keys
  brain_files:
    prune: ["{{ units_folder }}/brain[.-]*"]
    marker: "# Managed by Ansible"
    absent:
      - "{{ units_wrapper }}"
      - "{{ brain_paths.program }}"
      - "{{ brain_paths.settings }}"
      - "{{ brain_paths.handover }}"
      - "{{ backup_script }}"
      - "{{ backup_folder }}/restic-environment"
      - "{{ backup_ssh_folder }}/backup-key"
      - "{{ updates_file }}"

- name: Have systemd forget the units
  ansible.builtin.systemd_service:
    daemon_reload: true

- name: Delete the data
  when: uninstall_data | bool
  block:
    # The variables were not checked, so only what the services own is deleted.
    - name: Look at the data's folders
      ansible.builtin.stat:
        path: "{{ item }}"
      loop: >-
        {{ [brain_vault_path, brain_paths.state, brain_paths.agent, syncthing_home]
           + backup_local_folders }}
      register: uninstall_folders

    - name: Delete the vault, the state and the local backups
      brain_files:
        absent: >-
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
