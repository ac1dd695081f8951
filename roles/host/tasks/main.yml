---
- name: Install Python, which Ansible needs
  ansible.builtin.raw: >-
    test -x /usr/bin/python3 || { apt-get update && apt-get install -y python3-apt; }
  register: host_python
  changed_when: "'Setting up' in host_python.stdout"

- name: Find out which system this is
  ansible.builtin.setup:
    gather_subset: ["!all", "!min", distribution, platform]

- name: Measure the host
  ansible.builtin.command:
    cmd: sh -s {{ brain_paths.program }}
    stdin: "{{ lookup('file', 'measure.sh') }}"
  register: host_measured
  check_mode: false
  changed_when: false

- name: Refuse a host on which it would not run
  ansible.builtin.assert:
    that: host_faults | length == 0
    fail_msg: "{{ host_faults | join('\n') }}"
    quiet: true
  vars:
    host_faults: "{{ (lookup('template', 'faults.j2') or '').splitlines() | select }}"

- name: Look at the accounts
  ansible.builtin.getent:
    database: passwd

- name: Refuse to take over somebody's account
  ansible.builtin.assert:
    that: "'brain' not in host_accounts or host_accounts.brain[4] == brain_paths.state"
    fail_msg: This host already has a user named brain. Rename it, since the service needs the name.
    quiet: true

- name: Look for missing packages
  ansible.builtin.command:
    argv: "{{ ['dpkg-query', '-Wf', '${db:Status-Status}\n'] + host_packages | flatten }}"
    expand_argument_vars: false
  register: host_installed
  check_mode: false
  changed_when: host_installed.rc != 0 or host_installed.stdout_lines | unique != ['installed']
  failed_when: false

- name: Install packages
  ansible.builtin.apt:
    name: "{{ host_packages | flatten }}"
    install_recommends: false
    update_cache: true
    # A new server is often still busy with its own first updates.
    lock_timeout: 600
  when: [host_installed is changed, not ansible_check_mode]

- name: Make the accounts
  when: host_users | difference(host_accounts) | length > 0
  block:
    - name: Make the group through which the agent reads the vault
      ansible.builtin.group:
        name: brain-share
        system: true

    - name: Make the users
      ansible.builtin.user:
        name: "{{ item }}"
        home: "{{ host_users[item] }}"
        group: brain-share
        system: true
        create_home: false
        shell: /usr/sbin/nologin
      loop: "{{ host_users | list }}"

# `file` would give them away with the folders inside them.
- name: Make the parents of the folders, as root's
  ansible.builtin.shell: umask 022; mkdir -pv {{ host_parents | unique | map('quote') | join(' ') }}
  register: host_parents_made
  changed_when: host_parents_made.stdout != ''

- name: Make the folders
  ansible.builtin.file:
    path: "{{ item.path }}"
    state: directory
    owner: "{{ item.owner }}"
    group: brain-share
    mode: "{{ item.mode }}"
  loop: "{{ host_folders }}"
  loop_control: {label: "{{ item.path }}"}
  register: host_folders_made

- name: Make the workspace folders
  ansible.builtin.file:
    path: "{{ item }}"
    state: directory
    owner: brain-agent
    group: brain-share
    mode: "2750"
    # The agent may have put a link in the place of a folder that is inside another.
    follow: "{{ brain_workspace_folders | select('in', item | dirname) | length == 0 }}"
  loop: "{{ brain_workspace_folders }}"

- name: Take over notes that were copied into the vault, for the agent to read and not write
  ansible.builtin.shell: |
    set -e
    cd /
    vault={{ brain_vault_path }}/
    find $vault -xdev -name lost+found -prune -o \( ! -user brain -o ! -group brain-share \) \
      -printf x -execdir chown -h brain:brain-share {} +
    runuser -u brain -- find $vault -xdev \( -name '.*' -o -name lost+found \) -prune -o \
      ! -type l \( ! -perm -g=r -o -perm /go=w \) -printf x -exec chmod g+rX,go-w {} +
  register: host_taken
  changed_when: host_taken.stdout != ''
