---
web_domain: ""
web_caddy: true
web_port: 8420
