---
welcome_is_first: "{{ 'brain-session.service' in rollout_result.added }}"
welcome_is_local: "{{ ansible_connection | default('ssh') == 'local' }}"

# What the owner types before a `brain` command, to run it on the server.
welcome_ssh: >-
  {{ '' if welcome_is_local else 'ssh -t '
     ~ ('-p %s ' % ansible_port if ansible_port | default('') else '')
     ~ (ansible_user ~ '@' if ansible_user | default('') else '')
     ~ ansible_host | default(inventory_hostname) ~ ' ' }}
