"""Tasks: the vault's checkboxes, read and written as the Obsidian Tasks plugin does."""

from brain.vault.tasks.read import checkboxes_in, tasks_in
from brain.vault.tasks.task import Priority, Status, Task

__all__ = ["Priority", "Status", "Task", "checkboxes_in", "tasks_in"]
