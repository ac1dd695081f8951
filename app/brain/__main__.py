"""Runs the `brain` command, for `python -m brain`."""

from brain.cli import main

main()
