---
updates_packages: [unattended-upgrades]
updates_file: /etc/apt/apt.conf.d/52brain-updates
