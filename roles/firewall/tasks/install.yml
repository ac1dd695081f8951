---
- name: Find the port that this connection uses
  ansible.builtin.raw: echo "$SSH_CONNECTION"
  become: false
  register: firewall_connection
  check_mode: false
  changed_when: false

- name: Find the ports that must stay open, and whether the rules are in force
  ansible.builtin.command:
    cmd: sh -s {{ firewall_found }}
    stdin: "{{ lookup('file', 'survey.sh') }}"
  register: firewall_survey
  check_mode: false
  changed_when: firewall_survey.stdout_lines | last != 'in force'

- name: Write the rules and their unit
  brain_files:
    files:
      # Remembered, so that a program that starts to listen later is not let through.
      - path: "{{ firewall_found }}"
        content: "{{ firewall_survey.stdout_lines[1] }}\n"
        mode: "0644"
      - path: "{{ firewall_rules }}"
        content: "{{ lookup('template', 'rules.nft.j2') }}"
        mode: "0644"
        validate: nft -c -f %s
      - path: "{{ firewall_unit }}"
        content: "{{ lookup('template', 'firewall.service.j2') }}"
        mode: "0644"
  vars:
    firewall_ports: >-
      {{ firewall_connection.stdout | regex_findall('(?m)^\S+ \d+ \S+ (\d+)\s*$')
         | map('regex_replace', '$', '/tcp')
         + firewall_survey.stdout_lines[0].split()
         + (firewall_survey.stdout_lines[1].split() if firewall_keep_existing | bool else [])
         + ([syncthing_port ~ '/tcp'] if syncthing_enabled | bool else [])
         + firewall_open_ports }}
  register: firewall_written

- name: Put them in force
  ansible.builtin.include_tasks: load.yml
  when: [not ansible_check_mode, firewall_written is changed or firewall_survey is changed]
