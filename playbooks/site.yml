---
- name: Look at the inventory
  hosts: localhost
  gather_facts: false
  tasks:
    - name: Refuse to deploy to nowhere
      ansible.builtin.assert:
        that: groups.brains | default([]) | length > 0
        fail_msg: No server is named. Copy inventory/hosts.example to hosts.yml and fill it in.
        quiet: true

- name: Install, upgrade or reconfigure Second Brain
  hosts: brains
  # Nothing reaches the host until the first role has accepted the variables.
  gather_facts: false
  become: true
  roles:
    - {role: brain, tags: always}
    - host
    - {role: updates, tags: updates}
    - {role: firewall, tags: firewall}
    - release
    - gateway
    - {role: backup, tags: backup}
    - {role: deploy_key, tags: sync}
    - {role: syncthing, tags: sync}
    - settings
    - units
    - rollout
    - welcome
