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

# So that a program that starts to listen later is not let through.
- name: Remember the ports that were listening
  ansible.builtin.copy:
    content: "{{ firewall_survey.stdout_lines[1] }}\n"
    dest: "{{ firewall_found }}"
    mode: "0644"
    force: false

- name: Write the rules and their unit
  ansible.builtin.template:
    src: "{{ item.src }}"
    dest: "{{ item.dest }}"
    mode: "0644"
    validate: "{{ item.validate }}"
  loop:
    - {src: rules.nft.j2, dest: "{{ firewall_rules }}", validate: nft -c -f %s}
    - src: firewall.service.j2
      dest: "{{ firewall_unit }}"
      validate: systemd-analyze verify --recursive-errors=no %s:brain-firewall.service
  loop_control: {label: "{{ item.dest }}"}
  vars:
    firewall_ports: >-
      {{ firewall_connection.stdout | regex_findall('(?m)^\S+ \d+ \S+ (\d+)\s*$')
         | map('regex_replace', '$', '/tcp')
         + firewall_survey.stdout_lines[0].split()
         + (firewall_survey.stdout_lines[1].split() if firewall_keep_existing | bool else [])
         + ([syncthing_port ~ '/tcp'] if syncthing_enabled | bool else [])
         + (['80/tcp', '443/tcp'] if web_caddy_enabled | bool else [])
         + firewall_open_ports }}
  register: firewall_written

- name: Put them in force
  ansible.builtin.include_tasks: load.yml
  when: [not ansible_check_mode, firewall_written is changed or firewall_survey is changed]
