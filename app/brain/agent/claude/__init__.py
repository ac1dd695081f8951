"""What is particular to the Claude Code program: its command line, files and terminal."""
