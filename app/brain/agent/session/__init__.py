"""Runs turns in one Claude Code process, and answers its hooks."""
