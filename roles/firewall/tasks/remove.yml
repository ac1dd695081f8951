---
- name: Look for the firewall
  ansible.builtin.stat:
    path: "{{ firewall_unit }}"
  register: firewall_present

- name: Remove the firewall
  when: firewall_present.stat.exists
  block:
    - name: Drop the rules
      ansible.builtin.systemd_service:
        name: brain-firewall
        state: stopped
        enabled: false

    - name: Delete the firewall's files
      ansible.builtin.file:
        path: "{{ item }}"
        state: absent
      loop: ["{{ firewall_rules }}", "{{ firewall_found }}", "{{ firewall_unit }}"]
