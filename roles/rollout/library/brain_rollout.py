"""Brings the running services in line with the files on the host, or puts the files back.

It compares with a record of the last healthy state, not with what this run happened to change, so
a run that was interrupted is finished by the next. It is one module so that a lost connection
cannot leave the services stopped.
"""

import json
import os
import shutil
import signal
import syslog
import tempfile
from collections.abc import Callable
from glob import glob
from pathlib import Path
from typing import Any

from ansible.module_utils import brain_systemd as systemd
from ansible.module_utils.basic import AnsibleModule
from ansible.module_utils.brain_database import Database
from ansible.module_utils.brain_systemd import TARGET, Unhealthy, run

DOCUMENTATION = """
module: brain_rollout
short_description: Switch release, restart what changed, check health and roll back
description: Restarts only the units whose files differ from the last healthy state.
author: Second Brain
options:
  release:
    description: The folder of the release to run. Without it, the one before the last upgrade.
    type: path
  groups:
    description: Units that stop together, with the files that they read, in the order to start.
    type: list
    elements: dict
  files: {description: Globs of what a rollback restores., type: list, elements: str}
  ignore: {description: Files to leave out of those., type: list, elements: str}
  paths: {description: "The server's layout, brain_paths.", type: dict, required: true}
  trial_seconds: {description: How long units must stay up., type: int, required: true}
  old_database: {description: Whether going back may undo a migration., type: bool}
"""
EXAMPLES = "# See roles/rollout/tasks/main.yml."

# The folder of a `release`, its `groups`, and its `files`: each a text, mode, owner and group.
State = dict[str, Any]


def units_of(state: State) -> list[str]:
    return [unit for group in state["groups"] for unit in group["units"]]


def stale_units(leaving: State, coming: State, is_active: Callable[[str], bool]) -> list[str]:
    """The units that read a file that differs, or that do not run."""
    return [
        unit
        for group in coming["groups"]
        if any(leaving["files"].get(path) != coming["files"].get(path) for path in group["reads"])
        or not all(map(is_active, group["units"]))
        for unit in group["units"]
    ]


def write(path: Path, text: str, mode: int = 0o600, uid: int = 0, gid: int = 0) -> None:
    """Replace a file. Nobody sees half of it, or sees it before it has its mode."""
    with tempfile.NamedTemporaryFile("w", dir=path.parent, prefix=".", delete=False) as file:
        file.write(text)
        file.flush()
        os.fchown(file.fileno(), uid, gid)
        os.fchmod(file.fileno(), mode)
        os.fsync(file.fileno())
    os.replace(file.name, path)


def read_state(file: Path) -> State | None:
    return json.loads(file.read_text()) if file.exists() else None


def read_files(patterns: list[str], ignored: list[str]) -> dict[str, list[Any]]:
    files = {}
    for name in (name for pattern in patterns for name in glob(pattern)):
        if os.path.isfile(name) and name not in ignored:
            stat = os.stat(name)
            files[name] = [Path(name).read_text(), stat.st_mode & 0o777, stat.st_uid, stat.st_gid]
    return files


def put_files(leaving: State, coming: State) -> None:
    for path in leaving["files"].keys() - coming["files"].keys():
        Path(path).unlink(missing_ok=True)
    for path, file in coming["files"].items():
        write(Path(path), *file)


class Rollout:
    def __init__(self, paths: dict[str, str], trial_seconds: int) -> None:
        self._trial_seconds = trial_seconds
        self._settings, self._link = Path(paths["settings"]), Path(paths["program"], "current")
        self._record = self._settings / "last-healthy.json"
        self._previous = self._settings / "previous-release.json"
        self._database = Database(Path(paths["state"], "state.db"))
        self._old = read_state(self._record)

    def stale(self, new: State) -> list[str]:
        if not self._old or self._is_upgrade(new):
            return units_of(new)
        return stale_units(self._old, new, systemd.is_active)

    def added(self, new: State) -> list[str]:
        return [unit for unit in units_of(new) if not (self._old and unit in units_of(self._old))]

    def is_needed(self, new: State) -> bool:
        return bool(self.stale(new) or self._old != new or not systemd.is_enabled())

    def previous(self, old_database: bool) -> tuple[State, bool]:
        """The earlier release with today's settings and keys, and whether it needs its database."""
        state = read_state(self._previous)
        if not (state and self._old and Path(state["release"], ".complete").exists()):
            raise Unhealthy("There is no earlier release on this host. Deploy its commit.")
        today = self._old["files"].items()
        state["files"] |= {p: file for p, file in today if Path(p).is_relative_to(self._settings)}
        version, database = state.pop("database_version"), self._database
        migrated = database.version(database.path) != version
        if migrated and database.version(database.saved) != version:
            raise Unhealthy(
                "The upgrade migrated the database, and its earlier copy is gone. Check out the "
                "earlier commit, and restore a snapshot from before the upgrade."
            )
        if migrated and not old_database:
            raise Unhealthy(
                "The upgrade migrated the database, so the earlier release needs its earlier one. "
                "The notes would stay, but the queue, reminders and undo history would be those of "
                'before the upgrade. To go back all the same: ARGS="-e rollout_old_database=true"'
            )
        return state, migrated

    def apply(self, new: State) -> None:
        def save_database() -> None:
            # If the link was switched already, an interrupted run has saved it.
            if not self._old or self._link.resolve() != Path(new["release"]):
                self._database.save()

        upgrade = self._is_upgrade(new)
        self._change_to(new, save_database)
        if self._old and self._old["release"] != new["release"]:
            version = self._database.version(self._database.saved)
            write(self._previous, json.dumps(self._old | {"database_version": version}))
        write(self._record, json.dumps(new))
        if upgrade:
            self._prune_releases(new)
        self._prune_gateways(new)

    def go_back(self, new: State, with_database: bool) -> None:
        database = self._database

        def swap() -> None:
            if with_database:
                earlier = database.saved.replace(database.path.with_name("earlier.db"))
                database.copy(database.path, database.path.with_name("before-rollback.db"))
                database.save()
                database.copy(earlier, database.path)
                earlier.unlink()
            else:
                database.save()
            put_files(self._old, new)

        self._change_to(new, swap)
        write(self._record, json.dumps(new))
        self._previous.unlink()

    def _change_to(self, new: State, while_stopped: Callable[[], None]) -> None:
        upgrade = self._is_upgrade(new)
        try:
            self._stop(self._old, new, upgrade)
            while_stopped()
            self._switch(new)
        except Unhealthy as fault:
            if not self._old or self._old == new:
                raise
            raise Unhealthy(f"{fault}\n\n{self._roll_back(new, self._old, upgrade)}") from None

    def _roll_back(self, new: State, old: State, upgrade: bool) -> str:
        self._stop(new, old, upgrade)
        try:
            if self._link.resolve() != Path(old["release"]):
                self._database.put_back()
        except Unhealthy as reason:
            run("systemctl", "start", "--no-block", TARGET)
            return f"Not rolled back. {reason} Deploy a release that is fixed."
        put_files(new, old)
        try:
            self._switch(old)
        except Unhealthy as fault:
            run("systemctl", "start", "--no-block", TARGET)
            return f"Rolled back, but the earlier state fails too: {fault}"
        return f"Rolled back to {Path(old['release']).name} and its settings, which run again."

    def _is_upgrade(self, new: State) -> bool:
        return {str(self._link.resolve()), self._old and self._old["release"]} != {new["release"]}

    def _stop(self, leaving: State | None, coming: State, upgrade: bool) -> None:
        if upgrade or not leaving:
            systemd.stop_all()
        else:
            retired = [unit for unit in units_of(leaving) if unit not in units_of(coming)]
            systemd.stop(stale_units(leaving, coming, systemd.is_active) + retired)

    def _switch(self, state: State) -> None:
        run("ln", "-sfn", state["release"], str(self._link))
        run("systemctl", "daemon-reload")
        systemd.start(state["groups"], self._trial_seconds)

    def _prune_releases(self, new: State) -> None:
        """Keep this release and the one before it, with their libraries."""
        kept = {Path(state["release"]) for state in (new, read_state(self._previous)) if state}
        kept |= {(release / "libraries").resolve() for release in kept}
        for kind in ("releases", "libraries"):
            for folder in set(self._link.with_name(kind).iterdir()) - kept:
                (folder / ".complete").unlink(missing_ok=True)
                shutil.rmtree(folder)

    def _prune_gateways(self, new: State) -> None:
        """Delete unused copies of LiteLLM. Until now, a rollback might have needed one."""
        settings = new["files"][str(self._settings / ".env")][0]
        for lock in self._link.with_name("gateway").glob("*.txt"):
            folder = lock.with_suffix("")
            if f'GATEWAY_DIR="{folder}"' not in settings:
                (folder / ".complete").unlink(missing_ok=True)
                shutil.rmtree(folder, ignore_errors=True)
                lock.unlink()


def main() -> None:
    module = AnsibleModule(
        argument_spec={
            "release": {"type": "path"},
            "groups": {"type": "list", "elements": "dict"},
            "files": {"type": "list", "elements": "str", "default": []},
            "ignore": {"type": "list", "elements": "str", "default": []},
            "paths": {"type": "dict", "required": True},
            "trial_seconds": {"type": "int", "required": True},
            "old_database": {"type": "bool", "default": False},
        },
        required_together=[("release", "groups")],
        supports_check_mode=True,
    )
    signal.signal(signal.SIGHUP, signal.SIG_IGN)
    options = module.params
    try:
        rollout = Rollout(options["paths"], options["trial_seconds"])
        if options["release"]:
            files = read_files(options["files"], options["ignore"])
            new = {"release": options["release"], "groups": options["groups"], "files": files}
        else:
            new, with_database = rollout.previous(options["old_database"])
        restarted, needed = rollout.stale(new), rollout.is_needed(new)
        if needed and not module.check_mode:
            if options["release"]:
                rollout.apply(new)
            else:
                rollout.go_back(new, with_database)
    except Unhealthy as fault:
        syslog.openlog("brain-rollout")
        syslog.syslog(syslog.LOG_ERR, str(fault))
        module.fail_json(msg=str(fault))
    module.exit_json(changed=needed, restarted=restarted, added=rollout.added(new))


if __name__ == "__main__":
    main()
