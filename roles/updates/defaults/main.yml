---
updates_enabled: true
updates_reboot_time: never
