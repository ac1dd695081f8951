---
- name: Look at the inventory
  hosts: localhost
  gather_facts: false
  tasks:
    - name: Refuse to deploy to nowhere
      ansible.builtin.assert:
        that: groups.brains | default([]) | length > 0
        fail_msg: No server is named. Run `make deploy`, or fill in inventory/hosts.yml.
        quiet: true
      tags: always

- name: Install, upgrade or reconfigure Second Brain
  hosts: brains
  # Nothing reaches the host until the variables have been accepted.
  gather_facts: false
  become: true
  pre_tasks:
    # Ansible's own check would come first, and speak of Python's types.
    - name: Check the variables
      ansible.builtin.import_role: {name: brain, rolespec_validate: false}
      tags: always
  # A tag chooses among the optional parts. What a part needs for its whole job always runs.
  roles:
    - {role: host, tags: always}
    - {role: updates, tags: updates}
    - {role: firewall, tags: firewall}
    # For Syncthing's port.
    - {role: firewall, tags: sync, when: "'sync' in ansible_run_tags"}
    - {role: release, tags: always, when: brain_services_wanted}
    - {role: gateway, tags: always, when: brain_services_wanted}
    - {role: backup, tags: backup}
    - {role: deploy_key, tags: sync}
    - {role: syncthing, tags: sync}
    - {role: web, tags: always, when: brain_services_wanted}
    - {role: settings, tags: always, when: brain_services_wanted}
    - {role: units, tags: always, when: brain_services_wanted}
    - {role: rollout, tags: always, when: brain_services_wanted}
    - {role: welcome, tags: always, when: brain_services_wanted}
