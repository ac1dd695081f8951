"""Tasks: the vault's checkboxes, read and written as the Obsidian Tasks plugin does."""

from brain.vault.tasks.task import Priority, Status, Task

__all__ = ["Priority", "Status", "Task"]
