"""One interactive Claude Code session, and everything that keeps it safe and fed."""
