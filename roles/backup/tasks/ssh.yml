---
- name: Give the server its login to the SFTP server
  when: backup_ssh_key | length > 0
  block:
    - name: Make the folder for the SFTP key
      ansible.builtin.file:
        path: "{{ backup_ssh_folder }}"
        state: directory
        owner: brain
        group: brain-share
        mode: "0700"
        follow: false

    - name: Write the SFTP key and its use
      ansible.builtin.copy:
        content: >-
          {{ lookup('template', 'ssh_config.j2') if item == 'config' else backup_ssh_text }}
        dest: "{{ backup_ssh_folder }}/{{ item }}"
        owner: brain
        group: brain-share
        mode: "0600"
      loop: [backup-key, config]
      vars:
        backup_ssh_text: "{{ backup_ssh_key | trim }}\n"
      no_log: true
      diff: false
      notify: Make a backup
