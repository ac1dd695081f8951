---
- name: Refuse what is not a device id
  ansible.builtin.assert:
    that: item.value | string is match('([A-Z2-7]{7}-){7}[A-Z2-7]{7}\\Z')
    fail_msg: "{{ item.key }} in syncthing_devices is not valid. Copy the whole id from its app."
    quiet: true
  loop: "{{ syncthing_devices | dict2items }}"
  loop_control: {label: "{{ item.key }}"}

- name: Write Syncthing's folders and settings
  brain_files:
    files: "{{ syncthing_files | map('combine', {'owner': 'brain', 'group': 'brain-share'}) }}"
  vars:
    syncthing_files:
      - {path: "{{ syncthing_home }}", mode: "0700"}
      - {path: "{{ brain_vault_path }}/.stfolder", mode: "0700"}
      - path: "{{ brain_vault_path }}/.stignore"
        content: "{{ lookup('file', 'stignore') }}\n"
        mode: "0640"
      - path: "{{ syncthing_config }}"
        content: "{{ lookup('template', 'config.xml.j2') }}"
        mode: "0400"

- name: Read the server's id, and make it if there is none
  ansible.builtin.shell: |
    set -e
    syncthing="runuser -u brain -- syncthing" home={{ syncthing_home }}
    [ -e $home/key.pem ] || {
      $syncthing generate --home $home --no-default-folder --skip-port-probing >&2
      echo made
    }
    $syncthing serve --home $home --device-id
  register: syncthing_id
  changed_when: syncthing_id.stdout.startswith('made')
  notify: Make a backup

- name: Show what to enter on each device
  ansible.builtin.debug:
    msg:
      - "In Syncthing, add the device {{ syncthing_id.stdout_lines | last }}"
      - "at tcp://{{ ansible_host | default(inventory_hostname) }}:{{ syncthing_port }}"
  when: not ansible_check_mode
