"""Brings the running services in line with the files on the host, or puts the files back.

It compares with a record of the last healthy state, not with what this run happened to change, so
a run that was interrupted is finished by the next. It is one module so that a lost connection
cannot leave the services stopped.
"""

import json
import shutil
import signal
import subprocess
import time
from contextlib import suppress
from glob import glob
from pathlib import Path
from typing import Any

from ansible.module_utils.basic import AnsibleModule
from ansible.module_utils.brain_disk import write

DOCUMENTATION = """
module: brain_rollout
short_description: Switch release, restart what changed, check health and roll back
description: Restarts only the units whose files or settings differ from the last healthy state.
author: Second Brain
options:
  release: {description: The folder of the release to run., type: path, required: true}
  groups:
    description: Units that stop together, with the files and settings that they read, in order.
    type: list
    elements: dict
    required: true
  settings: {description: The settings file., type: path, required: true}
  gateways: {description: The folder of LiteLLM's copies., type: path, required: true}
  files: {description: Globs of what a rollback restores., type: list, elements: str}
  ignore: {description: Files to leave out of those., type: list, elements: str}
  record: {description: Where the last healthy state is kept., type: path, required: true}
  database: {description: The state database., type: path, required: true}
  trial_seconds: {description: How long units must stay up., type: int, required: true}
"""
EXAMPLES = "# See roles/rollout/tasks/main.yml."

TARGET = "brain.target"
State = dict[str, Any]


class Unhealthy(Exception):
    pass


def run(*command: str, check: bool = True, user: str | None = None) -> str:
    become = ["runuser", "-u", user, "--"] if user else []
    done = subprocess.run([*become, *command], capture_output=True, text=True, cwd="/")
    if check and done.returncode:
        raise Unhealthy(f"{' '.join(command[:2])} failed: {done.stderr.strip()}")
    return done.stdout.strip()


def show(unit: str) -> dict[str, str]:
    lines = run("systemctl", "show", "-p", "ActiveState,SubState,NRestarts", unit).splitlines()
    return dict(line.split("=", 1) for line in lines)


def journal(unit: str, since: int, level: str = "info") -> str:
    """The last lines. Asked for those with --since, systemd 252 gives the first."""
    options = [f"--since=@{since}", f"--priority={level}", "--output=cat", "--quiet"]
    lines = run("journalctl", "--unit", unit, *options, check=False).splitlines()
    return "\n".join(lines[-25:])


def is_up(unit: str, since: int) -> bool:
    """Raises once the unit has failed, even if systemd means to try again."""
    state = show(unit)
    if (
        state["ActiveState"] in ("failed", "inactive")
        or state["SubState"].startswith("auto-restart")
        or int(state.get("NRestarts", 0))
    ):
        run("journalctl", "--sync", check=False)
        raise Unhealthy(f"{unit} did not stay up:\n{journal(unit, since)}")
    return state["ActiveState"] == "active"


def start(units: list[str], trial_seconds: int) -> None:
    """One after another. systemd's own start time-out bounds each wait."""
    since = int(time.time())
    # A loop that keeps failing leaves its unit up. An error that was there before is not news.
    calm = [unit for unit in units if not journal(unit, since - 120, "err")]
    run("systemctl", "reset-failed", *units, check=False)
    for unit in units:
        run("systemctl", "start", "--no-block", unit)
        while run("systemctl", "show", "-P", "Job", unit) and show(unit)["SubState"] == "dead":
            time.sleep(0.1)
        while not is_up(unit, since):
            time.sleep(0.2)
    run("systemctl", "enable", "--now", TARGET)
    time.sleep(trial_seconds if units else 0)
    for unit in units:
        is_up(unit, since)
        if unit in calm and (errors := journal(unit, since, "err")):
            raise Unhealthy(f"{unit} runs, but with errors:\n{errors}")


def stop(units: list[str]) -> None:
    if units:
        run("systemctl", "stop", *units, check=False)


class Database:
    """Opened only as its owner: a file of root's beside it would lock the services out."""

    def __init__(self, path: Path) -> None:
        self._path, self._saved = path, path.with_name("before-upgrade.db")

    def save(self) -> None:
        self._saved.unlink(missing_ok=True)
        if self._path.exists():
            self._sql(self._path, f".backup {self._saved}")

    def put_back(self) -> None:
        """Undo a migration. Without one, the old release can use the database as it is."""
        if not self._saved.exists() or self._agree("PRAGMA user_version"):
            return
        if not self._agree("SELECT seq FROM sqlite_sequence WHERE name = 'inbox'"):
            raise Unhealthy("It has migrated the database and taken messages, which would be lost.")
        self._sql(self._path, f".restore {self._saved}")

    def _agree(self, query: str) -> bool:
        return self._sql(self._path, query) == self._sql(self._saved, query)

    def _sql(self, file: Path, command: str) -> str:
        return run(
            "sqlite3", "-cmd", ".timeout 30000", str(file), command, user=file.parent.owner()
        )


class Rollout:
    def __init__(self, options: dict[str, Any]) -> None:
        self._options = options
        self._release, self._record = Path(options["release"]), Path(options["record"])
        self._link = self._release.parents[1] / "current"
        self._database = Database(Path(options["database"]))
        self._new: State = {
            "release": str(self._release),
            "groups": options["groups"],
            "files": self._read_files(),
        }
        self._old: State | None = None
        with suppress(FileNotFoundError):
            self._old = json.loads(self._record.read_text())
        releases = {str(self._link.resolve()), self._old and self._old["release"]}
        self._upgrade = releases != {self._new["release"]}
        self.stale = self._stale(self._new)
        self.needed = bool(self.stale or self._old != self._new or not _is_enabled())

    def apply(self) -> None:
        try:
            self._stop(self._old, self._new)
            # If the link was switched already, an interrupted run has saved the database.
            if self._upgrade and self._link.resolve() != self._release:
                self._database.save()
            self._switch(self._new)
        except Unhealthy as fault:
            if not self._old or self._old == self._new:
                raise
            raise Unhealthy(f"{fault}\n\n{self._roll_back(self._old)}") from None
        write(self._record, json.dumps(self._new), 0o600, 0, 0)
        if self._upgrade:
            self._prune()
        self._prune_gateways()

    def _roll_back(self, old: State) -> str:
        self._stop(self._new, old)
        try:
            if self._link.resolve() != Path(old["release"]):
                self._database.put_back()
        except Unhealthy as reason:
            run("systemctl", "start", "--no-block", TARGET)
            return f"Not rolled back. {reason} Deploy a release that is fixed."
        for path in self._new["files"].keys() - old["files"].keys():
            Path(path).unlink()
        for path, file in old["files"].items():
            write(Path(path), *file)
        try:
            self._switch(old)
        except Unhealthy as fault:
            run("systemctl", "start", "--no-block", TARGET)
            return f"Rolled back, but the earlier state fails too: {fault}"
        return f"Rolled back to {Path(old['release']).name} and its settings, which run again."

    def _stop(self, leaving: State | None, coming: State) -> None:
        if self._upgrade:
            # With any service that a timer has started.
            stop([TARGET, *run("systemctl", "show", "-P", "ConsistsOf", TARGET).split()])
        elif leaving:
            retired = [unit for unit in _units(leaving) if unit not in _units(coming)]
            stop(self._stale(coming) + retired)

    def _switch(self, state: State) -> None:
        run("ln", "-sfn", state["release"], str(self._link))
        run("systemctl", "daemon-reload")
        down = [unit for unit in _units(state) if show(unit)["ActiveState"] != "active"]
        start(down, self._options["trial_seconds"])

    def _stale(self, state: State) -> list[str]:
        """The units that read a file or a setting that changed, or that do not run."""
        if self._upgrade or not self._old:
            return _units(state)
        before, after = self._old["files"], self._new["files"]
        lines = self._settings(self._old) ^ self._settings(self._new)
        changed = {line.partition("=")[0] for line in lines}
        return [
            unit
            for group in state["groups"]
            if any(before.get(path) != after.get(path) for path in group["reads"])
            or changed.intersection(group.get("settings", changed))
            or any(show(unit)["ActiveState"] != "active" for unit in group["units"])
            for unit in group["units"]
        ]

    def _settings(self, state: State) -> set[str]:
        return set(state["files"][self._options["settings"]][0].split("\n"))

    def _read_files(self) -> dict[str, list[Any]]:
        files = {}
        for name in (name for pattern in self._options["files"] for name in glob(pattern)):
            path = Path(name)
            if path.is_file() and name not in self._options["ignore"]:
                stat = path.stat()
                files[name] = [path.read_text(), stat.st_mode & 0o777, stat.st_uid, stat.st_gid]
        return files

    def _prune(self) -> None:
        """Keep this release and the one before it, with their libraries."""
        kept = {Path(state["release"]) for state in (self._new, self._old) if state}
        kept |= {(release / "libraries").resolve() for release in kept}
        for kind in ("releases", "libraries"):
            for folder in set(self._link.with_name(kind).iterdir()) - kept:
                (folder / ".complete").unlink(missing_ok=True)
                shutil.rmtree(folder)

    def _prune_gateways(self) -> None:
        """Only now, since a rollback needs the copy that the old settings name."""
        for lock in Path(self._options["gateways"]).glob("*.txt"):
            folder = lock.with_suffix("")
            if f'GATEWAY_DIR="{folder}"' not in self._settings(self._new):
                (folder / ".complete").unlink(missing_ok=True)
                shutil.rmtree(folder, ignore_errors=True)
                lock.unlink()


def _is_enabled() -> bool:
    return run("systemctl", "is-enabled", TARGET, check=False) == "enabled"


def _units(state: State) -> list[str]:
    return [unit for group in state["groups"] for unit in group["units"]]


def main() -> None:
    module = AnsibleModule(
        argument_spec={
            "release": {"type": "path", "required": True},
            "groups": {"type": "list", "elements": "dict", "required": True},
            "settings": {"type": "path", "required": True},
            "gateways": {"type": "path", "required": True},
            "files": {"type": "list", "elements": "str", "default": []},
            "ignore": {"type": "list", "elements": "str", "default": []},
            "record": {"type": "path", "required": True},
            "database": {"type": "path", "required": True},
            "trial_seconds": {"type": "int", "required": True},
        },
        supports_check_mode=True,
    )
    signal.signal(signal.SIGHUP, signal.SIG_IGN)
    try:
        rollout = Rollout(module.params)
        if rollout.needed and not module.check_mode:
            rollout.apply()
    except Unhealthy as fault:
        module.fail_json(msg=str(fault))
    module.exit_json(changed=rollout.needed, restarted=rollout.stale)


if __name__ == "__main__":
    main()
