---
- name: Give the server a key to the git remote
  when: deploy_key_remote | length > 0
  block:
    - name: Make the key's folder
      ansible.builtin.file:
        path: "{{ deploy_key_folder }}"
        state: directory
        owner: brain
        group: brain-share
        mode: "0700"
        follow: false

    - name: Pin the git host's keys
      ansible.builtin.copy:
        content: "{{ deploy_key_known_hosts | join('\n') }}\n"
        dest: "{{ deploy_key_folder }}/known_hosts"
        owner: brain
        group: brain-share
        mode: "0600"
      when: deploy_key_known_hosts | length > 0

    - name: Read the key's public half, and make the key if there is none
      ansible.builtin.shell: |
        set -e
        keygen="runuser -u brain -- ssh-keygen" key={{ deploy_key_folder }}/deploy-key
        [ -e $key ] || {
          $keygen -q -t ed25519 -N '' -C second-brain@{{ inventory_hostname | quote }} -f $key
          echo made
        }
        $keygen -y -f $key
      register: deploy_key_public
      changed_when: deploy_key_public.stdout.startswith('made')
      notify: Make a backup

    - name: Show the key's public half
      ansible.builtin.debug:
        msg:
          - "Add this to the git repository as a deploy key, with write access:"
          - "{{ deploy_key_public.stdout_lines | last }}"
      when: not ansible_check_mode
