---
- name: Find the port that this connection uses
  ansible.builtin.command: printenv SSH_CONNECTION
  become: false
  register: firewall_connection
  check_mode: false
  changed_when: false
  failed_when: false

- name: Find the ports that must stay open
  ansible.builtin.command:
    cmd: sh -s {{ firewall_found }}
    stdin: "{{ lookup('file', 'ports.sh') }}"
    strip_empty_ends: false
  register: firewall_seen
  check_mode: false
  changed_when: false

# Remembered, so that a program that starts to listen later is not let through.
- name: Remember what was listening
  ansible.builtin.copy:
    content: "{{ firewall_seen.stdout_lines[1] }}\n"
    dest: "{{ firewall_found }}"
    mode: "0644"

- name: Write the rules
  ansible.builtin.template:
    src: rules.nft.j2
    dest: "{{ firewall_rules }}"
    mode: "0644"
    validate: nft -c -f %s
  vars:
    firewall_ports: >-
      {{ firewall_connection.stdout.split()[3:] | map('regex_replace', '$', '/tcp')
         + firewall_seen.stdout_lines[0].split()
         + (firewall_seen.stdout_lines[1].split() if firewall_keep_existing | bool else [])
         + ([syncthing_port ~ '/tcp'] if syncthing_enabled | bool else [])
         + firewall_open_ports }}
  register: firewall_written

- name: Write the unit
  ansible.builtin.template:
    src: firewall.service.j2
    dest: "{{ firewall_unit }}"
    mode: "0644"
  register: firewall_unit_written

- name: See whether the rules are in force
  ansible.builtin.shell: nft list table inet brain && systemctl is-enabled brain-firewall
  register: firewall_loaded
  check_mode: false
  changed_when: firewall_loaded.rc != 0
  failed_when: false

- name: Put them in force
  ansible.builtin.include_tasks: load.yml
  when:
    - not ansible_check_mode
    - firewall_written is changed or firewall_unit_written is changed or firewall_loaded is changed
