---
settings_credentials: >-
  {%- set files = [] -%}
  {%- for name in brain_secrets_given -%}
    {%- set path = brain_paths.credentials ~ '/' ~ name -%}
    {%- set _ = files.append({'path': path, 'content': brain_values[name], 'mode': '0600'}) -%}
  {%- endfor -%}
  {{ files }}
settings_mcp:
  path: "{{ brain_paths.settings }}/mcp-config.json"
  content: "{{ {'mcpServers': brain_mcp_servers} | to_nice_json }}"
  owner: brain
  mode: "0400"
