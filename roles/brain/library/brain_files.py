"""Writes many files and folders in one call. A loop over `copy` makes two calls for each."""

import grp
import os
import pwd
import shutil
import stat
from contextlib import suppress
from glob import glob
from pathlib import Path
from typing import Any

from ansible.module_utils.basic import AnsibleModule
from ansible.module_utils.brain_disk import write

DOCUMENTATION = """
module: brain_files
short_description: Make files and folders as described, and delete those no longer wanted
description: Supports check mode and diffs. A task that writes secrets must set no_log.
author: Second Brain
options:
  files:
    description: >-
      Each has a path, a mode, and an owner and a group if those are not root. With `content` it
      is a file, which the command in `validate` may refuse; without, it is a folder.
    type: list
    elements: dict
  absent: {description: Files and whole folders to delete., type: list, elements: str}
  prune: {description: Globs of files to delete unless they are listed., type: list, elements: str}
  keep: {description: Files to spare from that., type: list, elements: str}
  marker: {description: Only files that hold this text are deleted., type: str}
"""
EXAMPLES = "# See roles/settings/tasks/main.yml."

Entry = dict[str, Any]


def place_of(entry: Entry) -> Path:
    path = Path(entry["path"])
    if path.is_symlink():
        # Or a service's user could have root hand it any file.
        if path.lstat().st_uid != 0:
            raise OSError(f"{path} is a link that is not root's. Remove it.")
        return path.resolve()
    return path


def attributes(mode: int, owner: str, group: str) -> str:
    return f"{mode:04o} {owner}:{group}\n"


def difference(entry: Entry) -> dict[str, str] | None:
    path = place_of(entry)
    before, after = "", attributes(int(entry["mode"], 8), entry["owner"], entry["group"])
    # A KeyError is an owner who has no name.
    with suppress(FileNotFoundError, KeyError):
        before = attributes(stat.S_IMODE(path.stat().st_mode), path.owner(), path.group())
        if entry["content"] is not None:
            before += path.read_text("utf-8", "replace")
    after += entry["content"] or ""
    return None if before == after else diff(entry["path"], before, after)


def diff(path: str, before: str, after: str) -> dict[str, str]:
    return {"before_header": path, "after_header": path, "before": before, "after": after}


def make(module: AnsibleModule, entry: Entry) -> None:
    def check(staged: str) -> None:
        status, _, complaint = module.run_command(entry["validate"] % staged)
        if status:
            raise OSError(f"{path} would not be valid: {complaint}")

    path, mode = place_of(entry), int(entry["mode"], 8)
    ids = pwd.getpwnam(entry["owner"]).pw_uid, grp.getgrnam(entry["group"]).gr_gid
    path.parent.mkdir(parents=True, exist_ok=True)
    if entry["content"] is None:
        path.mkdir(0o700, exist_ok=True)
        os.chown(path, *ids)
        path.chmod(mode)
    else:
        write(path, entry["content"], mode, *ids, check if entry["validate"] else None)


def unwanted(options: dict[str, Any]) -> list[Path]:
    wanted = {entry["path"] for entry in options["files"]} | set(options["keep"])
    found = {name for pattern in options["prune"] for name in glob(pattern)}
    files = filter(Path.is_file, map(Path, sorted(found - wanted)))
    marked = [file for file in files if options["marker"].encode() in file.read_bytes()]
    return marked + [Path(name) for name in options["absent"] if os.path.lexists(name)]


def delete(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


def main() -> None:
    entry_spec = {
        "path": {"required": True},
        "mode": {"required": True},
        "owner": {"default": "root"},
        "group": {"default": "root"},
        "content": {},
        "validate": {},
    }
    module = AnsibleModule(
        argument_spec={
            "files": {"type": "list", "elements": "dict", "default": [], "options": entry_spec},
            "absent": {"type": "list", "elements": "str", "default": []},
            "prune": {"type": "list", "elements": "str", "default": []},
            "keep": {"type": "list", "elements": "str", "default": []},
            "marker": {"default": ""},
        },
        supports_check_mode=True,
    )
    os.umask(0o022)
    diffs = []
    try:
        for entry in module.params["files"]:
            if found := difference(entry):
                diffs.append(found)
                if not module.check_mode:
                    make(module, entry)
        for path in unwanted(module.params):
            diffs.append(diff(str(path), "present\n", ""))
            if not module.check_mode:
                delete(path)
    except OSError as error:
        module.fail_json(msg=str(error))
    module.exit_json(changed=bool(diffs), diff=diffs if module._diff else [])


if __name__ == "__main__":
    main()
