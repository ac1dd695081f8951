"""Running turns in one Claude Code process, and answering its hooks."""
