---
- name: Refuse what is not a device id
  ansible.builtin.assert:
    that: item.value | string is match('([A-Z2-7]{7}-){7}[A-Z2-7]{7}\\Z')
    fail_msg: "{{ item.key }} in syncthing_devices is not valid. Copy the whole id from its app."
    quiet: true
  loop: "{{ syncthing_devices | dict2items }}"
  loop_control: {label: "{{ item.key }}"}

- name: Make Syncthing's folders
  ansible.builtin.file:
    path: "{{ item }}"
    state: directory
    follow: false
    owner: brain
    group: brain-share
    mode: u=rwx,go=
  loop: ["{{ syncthing_home }}", "{{ brain_vault_path }}/.stfolder"]

- name: Make the server's identity
  ansible.builtin.command:
    cmd: >-
      runuser -u brain -- syncthing generate --home {{ syncthing_home }} --no-default-folder
      --skip-port-probing
    creates: "{{ syncthing_home }}/key.pem"

- name: Keep git's folder, secrets and scraps from the devices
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
    mode: "0400"

- name: Read the server's id
  ansible.builtin.command: >-
    runuser -u brain -- syncthing serve --home {{ syncthing_home }} --device-id
  register: syncthing_id
  changed_when: false

- name: Show what to enter on each device
  ansible.builtin.debug:
    msg:
      - "In Syncthing, add the device {{ syncthing_id.stdout }}"
      - "at tcp://{{ ansible_host | default(inventory_hostname) }}:{{ syncthing_port }}"
  when: not ansible_check_mode
