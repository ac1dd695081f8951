---
prerun: false
dependency: {name: galaxy, enabled: false}
ansible:
  cfg:
    defaults:
      roles_path: ${MOLECULE_PROJECT_DIRECTORY}/roles
      interpreter_python: /usr/bin/python3
      inject_facts_as_vars: false
      callback_result_format: yaml
      display_skipped_hosts: false
    ssh_connection: {pipelining: true}
  executor:
    backend: ansible-playbook
    args:
      ansible_playbook:
        - --inventory=${MOLECULE_SCENARIO_DIRECTORY}/inventory
scenario:
  test_sequence: [destroy, create, prepare, converge, idempotence, verify, destroy]
