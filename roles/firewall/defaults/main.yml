---
firewall_enabled: true
firewall_open_ports: []
firewall_keep_existing: true
