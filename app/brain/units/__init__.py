"""Entry points of the long-running processes: read settings, build the parts, run them."""
