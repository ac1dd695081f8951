---
- name: Give the server a key to the git remote
  when: deploy_key_remote | length > 0
  block:
    - name: Make the key's folder
      ansible.builtin.file:
        path: "{{ deploy_key_folder }}"
        state: directory
        follow: false
        owner: brain
        group: brain-share
        mode: "0700"

    - name: Make the key
      ansible.builtin.command:
        cmd: >-
          runuser -u brain -- ssh-keygen -q -t ed25519 -N ''
          -C second-brain@{{ inventory_hostname }} -f {{ deploy_key_folder }}/deploy-key
        creates: "{{ deploy_key_folder }}/deploy-key"

    - name: Pin the git host's keys
      ansible.builtin.copy:
        content: "{{ deploy_key_known_hosts | join('\n') }}\n"
        dest: "{{ deploy_key_folder }}/known_hosts"
        owner: brain
        mode: "0600"
      when: deploy_key_known_hosts | length > 0

    - name: Read the key's public half
      ansible.builtin.command: >-
        runuser -u brain -- ssh-keygen -y -f {{ deploy_key_folder }}/deploy-key
      register: deploy_key_public
      changed_when: false

    - name: Show the key's public half
      ansible.builtin.debug:
        msg:
          - "Add this to the git repository as a deploy key, with write access:"
          - "{{ deploy_key_public.stdout }}"
      when: not ansible_check_mode
