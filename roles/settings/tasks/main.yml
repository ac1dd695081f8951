---
- name: Write the settings
  brain_files:
    files:
      - path: "{{ brain_paths.settings }}/.env"
        content: >-
          {{ lookup('template', role_path ~ '/../brain/templates/env.j2',
                    template_vars={'left_out': brain_names.secret}) }}
        group: brain-share
        mode: "0640"

- name: Write the credentials and the further MCP servers, and delete those no longer set
  brain_files:
    files: "{{ settings_credentials + ([settings_mcp] if brain_mcp_servers else []) }}"
    prune: ["{{ brain_paths.credentials }}/*", "{{ settings_mcp.path }}"]
  no_log: true
  diff: false
