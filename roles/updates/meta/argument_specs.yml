---
argument_specs:
  main:
    short_description: Unattended security updates
    options:
      updates_enabled:
        description: Whether the system installs its updates by itself.
        type: bool
        default: true
      updates_reboot_time:
        description: When to reboot if an update needs it, as "05:30" on the host's clock, or never.
        default: never
