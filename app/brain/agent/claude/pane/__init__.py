"""Claude Code's terminal, reached through a driver that runs as the agent's user.

A tmux server tells its clients which files to open, and the agent owns that server. So the user
that holds the secrets never runs a client: it sends one JSON line to the driver and reads one back.
"""
