---
- name: Have the host's name typed
  when: [uninstall_data | bool, not ansible_check_mode]
  block:
    - name: Ask for the host's name
      ansible.builtin.pause:
        prompt: >-
          This deletes the notes, the state and the local backups of {{ inventory_hostname }}
          ({{ ansible_host | default(inventory_hostname) }}). Type {{ inventory_hostname }} to go on
      register: uninstall_answer
      when: not uninstall_confirm

    - name: Refuse another answer
      ansible.builtin.assert:
        that: (uninstall_confirm or uninstall_answer.user_input) | trim == inventory_hostname
        fail_msg: >-
          Nothing was changed. To delete the data, type {{ inventory_hostname }} when asked, or in a
          script add: -e uninstall_confirm={{ inventory_hostname }}
        quiet: true
