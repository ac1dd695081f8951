"""What is particular to the Claude Code program: its command line, files and terminal."""

TOOL_PREFIX = "mcp__brain__"  # How Claude Code begins the names of our own tools.
