"""Slash commands and buttons, written once for every channel."""

from brain.commands.registry import group_of, interactive_menu, menu, parse
from brain.commands.running import press, run_request, submit

__all__ = ["group_of", "interactive_menu", "menu", "parse", "press", "run_request", "submit"]
