"""Prints what changed, what the playbook has to say, and a failure once."""

import shutil
import sys
from typing import Any

from ansible import constants
from ansible.plugins.callback import default
from ansible.utils.display import Display

DOCUMENTATION = """
name: brief
type: stdout
short_description: Shows changes, messages and failures
description: With -v it shows everything, as Ansible's default does.
extends_documentation_fragment: [default_callback, result_format_callback]
"""

Result = Any


class Brief(default.CallbackModule):
    def v2_playbook_on_play_start(self, play: Any) -> None:
        self._play = play
        self._hosts: set[str] = set()

    def v2_runner_on_start(self, host: Any, task: Any) -> None:
        self._hosts.add(host.name)

    def v2_playbook_on_task_start(self, task: Any, is_conditional: bool = False) -> None:
        """On a terminal, the task in progress has a line that the next one takes over."""
        width = shutil.get_terminal_size().columns - 5
        self._overwrite("" if task.action.endswith("pause") else f"{task.name[:width]} ...")

    v2_playbook_on_handler_task_start = v2_playbook_on_task_start

    def v2_runner_on_ok(self, result: Result) -> None:
        if result.task.action.endswith("debug"):
            said = result.result["msg"]
            self._say(result, "\n".join(said) if isinstance(said, list) else said)
        elif result.is_changed():
            self._say(result, f"changed: {result.task.name}", constants.COLOR_CHANGED)

    def v2_runner_on_failed(self, result: Result, ignore_errors: bool = False) -> None:
        # Only the items of a loop are marked as failed.
        items = [item for item in result.result.get("results", []) if item.get("failed")]
        texts = (item.get(key) for item in items or [result.result] for key in ("msg", "stderr"))
        text = "\n".join(map(str, filter(None, texts)))
        # These speak to the operator in their own words.
        if not result.task.action.endswith(("assert", "fail", "brain_check")):
            text = f"{result.task.name}: {text or 'it failed, and may hold a secret.'}"
        self._say(result, text, constants.COLOR_ERROR, named=True)

    def v2_runner_on_unreachable(self, result: Result) -> None:
        text = f"cannot be reached. {result.result.get('msg', '')}"
        if "Permission denied" in text:
            text += "\nIf your SSH key has a passphrase, run `ssh-add` first."
        self._say(result, text, constants.COLOR_ERROR, named=True)

    def v2_on_file_diff(self, result: Result) -> None:
        self._overwrite("")
        super().v2_on_file_diff(result)

    def v2_playbook_on_stats(self, stats: Any) -> None:
        self._overwrite("")
        for host in sorted(stats.processed.keys() - {"localhost"}):
            counts = stats.summarize(host)
            failed = counts["failures"] + counts["unreachable"]
            self._display.display(f"{host}: changed={counts['changed']} failed={failed}")

    def _nothing(self, *arguments: Any) -> None:
        pass

    v2_runner_item_on_ok = v2_runner_item_on_failed = v2_runner_item_on_skipped = _nothing
    v2_runner_on_skipped = v2_playbook_on_include = _nothing
    v2_playbook_on_no_hosts_matched = v2_playbook_on_no_hosts_remaining = _nothing

    def _say(
        self, result: Result, text: str, color: str | None = None, named: bool = False
    ) -> None:
        self._overwrite("")
        if named or len(self._hosts) > 1:
            text = f"{result.host.name}: {text}"
        self._display.display(text, color=color)

    def _overwrite(self, line: str) -> None:
        if sys.stdout.isatty():
            print(f"\r\033[K{line}", end="", flush=True)


class CallbackModule(default.CallbackModule if Display().verbosity else Brief):
    CALLBACK_NAME = "brief"
