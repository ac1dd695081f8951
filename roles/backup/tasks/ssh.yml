---
- name: Write the key to the SFTP server
  brain_files:
    files:
      - {path: "{{ backup_ssh_folder }}", owner: brain, group: brain-share, mode: "0700"}
      - path: "{{ backup_ssh_folder }}/backup-key"
        content: "{{ backup_ssh_key | trim }}\n"
        owner: brain
        group: brain-share
        mode: "0600"
      - path: "{{ backup_ssh_folder }}/config"
        content: "{{ lookup('template', 'ssh_config.j2') }}"
        owner: brain
        group: brain-share
        mode: "0600"
  when: backup_ssh_key | length > 0
  no_log: true
  diff: false
  notify: Make a backup
