---
- name: Make Syncthing's folders
  ansible.builtin.file:
    path: "{{ item }}"
    state: directory
    owner: brain
    group: brain-share
    mode: "0700"
    # A device may have put a link in the vault.
    follow: false
  loop: ["{{ syncthing_home }}", "{{ brain_vault_path }}/.stfolder"]

- name: Write what Syncthing leaves out
  ansible.builtin.copy:
    src: stignore
    dest: "{{ brain_vault_path }}/.stignore"
    owner: brain
    group: brain-share
    mode: "0640"

- name: Write Syncthing's settings
  ansible.builtin.template:
    src: config.xml.j2
    dest: "{{ syncthing_config }}"
    owner: brain
    group: brain-share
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
