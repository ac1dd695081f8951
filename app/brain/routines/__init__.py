"""Work that nobody waits for: reminders, jobs and the nightly pass."""
