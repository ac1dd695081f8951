---
argument_specs:
  main:
    short_description: Writes the systemd units and the `brain` command, and starts nothing
    options:
      units_session_port:
        description: The loopback port on which Claude Code reaches its hooks and tools.
        type: int
        default: 8471
      units_jobs_port:
        description: The same for the session that runs jobs.
        type: int
        default: 8472
      units_memory:
        description: 'Other memory limits in MB, by service, such as `{bot: 900}`.'
        type: dict
        default: {}
