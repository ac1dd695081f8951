---
# The rollout removes a copy that is no longer used.
- name: Install LiteLLM
  when: gateway_enabled | bool
  block:
    - name: Upload the gateway's lock file
      brain_files:
        files:
          - path: "{{ gateway_folder }}.txt"
            content: "{{ lookup('file', gateway_lock) }}"
            mode: "0644"
      diff: false

    - name: Install the gateway's libraries
      ansible.builtin.script:
        cmd: install.sh {{ gateway_folder }}
        executable: /bin/sh
        creates: "{{ gateway_folder }}/.complete"
