---
- name: Set up Caddy
  when: web_caddy_enabled | bool
  block:
    # It would take port 80, and any local user could reconfigure it. Ours is brain-caddy.
    - name: Keep the package's own service from starting  # noqa: command-instead-of-module
      ansible.builtin.command:
        cmd: systemctl mask caddy.service
        creates: /usr/bin/caddy
      register: web_masked

    - name: Install Caddy
      ansible.builtin.apt:
        name: caddy
        install_recommends: false
        update_cache: true
        lock_timeout: 600
      when: [web_masked is changed, not ansible_check_mode]

    - name: Write Caddy's settings
      ansible.builtin.template:
        src: Caddyfile.j2
        dest: "{{ web_caddyfile }}"
        mode: "0600"
        validate: caddy adapt --adapter caddyfile --config %s

# The rollout removes its unit. The certificate stays, since only a few are issued each week.
- name: Remove Caddy's settings
  ansible.builtin.file:
    path: "{{ web_caddyfile }}"
    state: absent
  when: not web_caddy_enabled | bool
