---
- name: Write the settings
  ansible.builtin.copy:
    content: >-
      {{ lookup('template', role_path ~ '/../brain/templates/env.j2',
                template_vars={'left_out': brain_names.secret}) }}
    dest: "{{ brain_paths.settings }}/.env"
    group: brain-share
    mode: "0640"

- name: Write the credentials
  ansible.builtin.copy:
    content: "{{ brain_values[item] }}"
    dest: "{{ brain_paths.credentials }}/{{ item }}"
    mode: "0600"
  loop: "{{ brain_secrets_given }}"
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

- name: Look for what is no longer set
  ansible.builtin.find:
    paths: "{{ brain_paths.settings }}"
    recurse: true
    patterns: "{{ brain_names.secret + ['mcp-config.json'] }}"
    excludes: "{{ brain_secrets_given + (['mcp-config.json'] if brain_mcp_servers else []) }}"
  register: settings_unset

- name: Delete what is no longer set
  ansible.builtin.file:
    path: "{{ item }}"
    state: absent
  loop: "{{ settings_unset.files | map(attribute='path') }}"
