---
# The rollout removes a copy that is no longer used.
- name: Install LiteLLM
  when: gateway_enabled | bool
  block:
    - name: Make the gateway's folder
      ansible.builtin.file:
        path: "{{ gateway_root }}"
        state: directory
        mode: "0755"

    - name: Upload the gateway's lock file
      ansible.builtin.copy:
        src: "{{ gateway_lock }}"
        dest: "{{ gateway_folder }}.txt"
        mode: "0644"
      diff: false

    - name: Install the gateway's libraries
      ansible.builtin.script:
        cmd: install.sh {{ gateway_folder }}
        executable: /bin/sh
        creates: "{{ gateway_folder }}/.complete"
