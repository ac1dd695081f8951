---
rollout_trial_seconds: 8
rollout_old_database: false
