---
web_caddy_enabled: "{{ web_domain != '' and web_caddy | bool }}"
web_caddyfile: "{{ brain_paths.settings }}/caddy.conf"
