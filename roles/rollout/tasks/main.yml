---
- name: Restart what has changed, check its health, and roll back if it fails
  brain_rollout:
    release: "{{ release_folder }}"
    groups: "{{ units_plan.groups }}"
    files:
      - "{{ brain_paths.settings }}/.env"
      - "{{ brain_paths.settings }}/mcp-config.json"
      - "{{ syncthing_config }}"
      - "{{ web_caddyfile }}"
      - "{{ brain_paths.credentials }}/*"
      - "{{ brain_paths.units }}/brain[.-]*"
      - "{{ brain_paths.command }}"
    ignore: ["{{ firewall_unit }}"]
    paths: "{{ brain_paths }}"
    trial_seconds: "{{ rollout_trial_seconds }}"
  register: rollout_result

- name: Say what was started
  ansible.builtin.debug:
    msg: >-
      {{ 'Would start' if ansible_check_mode else 'Started' }}:
      {{ rollout_result.restarted | map('regex_replace', '^brain-|[.].*', '')
         | unique | join(', ') }}.
  when: rollout_result.restarted | length > 0
