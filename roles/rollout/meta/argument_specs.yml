---
argument_specs:
  main:
    short_description: Puts what was installed into service, and goes back if it is not healthy
    options:
      rollout_trial_seconds:
        description: How long restarted services must stay up to count as healthy.
        type: int
        default: 8
      rollout_old_database:
        description: Whether `make rollback` may put back the database from before the upgrade.
        type: bool
        default: false
