---
- name: Restart what has changed, check its health, and roll back if it fails
  brain_rollout:
    release: "{{ release_folder }}"
    groups: "{{ units_plan.groups }}"
    settings: "{{ brain_paths.settings }}/.env"
    gateways: "{{ gateway_root }}"
    files:
      - "{{ brain_paths.settings }}/.env"
      - "{{ brain_paths.settings }}/mcp-config.json"
      - "{{ syncthing_config }}"
      - "{{ brain_paths.credentials }}/*"
      - "{{ units_folder }}/brain[.-]*"
      - "{{ units_wrapper }}"
    ignore: ["{{ firewall_unit }}"]
    record: "{{ brain_paths.settings }}/last-healthy.json"
    database: "{{ brain_paths.state }}/state.db"
    trial_seconds: "{{ rollout_trial_seconds }}"
  register: rollout_result
