"""What the units share: loops, the watchdog, logging, and `brain run`."""
