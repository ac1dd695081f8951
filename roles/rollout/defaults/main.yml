---
rollout_trial_seconds: 8
