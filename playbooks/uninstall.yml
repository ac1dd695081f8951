---
- name: Remove Second Brain
  hosts: brains
  gather_facts: false
  become: true
  roles:
    # These are here only for their variables, which say where things are.
    - {role: brain, when: false}
    - {role: backup, when: false}
    - {role: syncthing, when: false}
    - {role: units, when: false}
    - {role: updates, when: false}
    - {role: firewall, firewall_enabled: false}
    - uninstall
