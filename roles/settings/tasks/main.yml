---
- name: Write the settings
  ansible.builtin.template:
    src: env.j2
    dest: "{{ brain_paths.settings }}/.env"
    owner: root
    group: brain-share
    mode: "0640"

- name: Write the credentials
  ansible.builtin.copy:
    content: "{{ brain_values[item] }}"
    dest: "{{ brain_paths.credentials }}/{{ item }}"
    owner: root
    mode: "0600"
  loop: "{{ brain_checked.secrets }}"
  no_log: true
  diff: false

- name: Write the further MCP servers
  ansible.builtin.copy:
    content: "{{ {'mcpServers': brain_mcp_servers} | to_nice_json }}"
    dest: "{{ brain_paths.settings }}/mcp-config.json"
    owner: brain
    mode: "0400"
  when: brain_mcp_servers | length > 0
  no_log: true
  diff: false

- name: Look for credentials and MCP servers that are no longer set
  ansible.builtin.find:
    paths: "{{ brain_paths.settings }}"
    recurse: true
    patterns: ["[A-Z]*", mcp-config.json]
    excludes: "{{ brain_checked.secrets + (['mcp-config.json'] if brain_mcp_servers else []) }}"
  register: settings_unwanted
  # In check mode a new host has no such folder yet.
  when: not ansible_check_mode or host_folders_made is not changed

- name: Delete them
  ansible.builtin.file:
    path: "{{ item }}"
    state: absent
  loop: "{{ settings_unwanted.files | default([]) | map(attribute='path') }}"
