"""Writes all our unit files at once. `template` takes several round trips for each."""

import tempfile
from pathlib import Path

from ansible.module_utils.basic import AnsibleModule

DOCUMENTATION = """
module: brain_units
short_description: Write our systemd units, and delete those that are no longer wanted
description: Nothing is written unless `systemd-analyze verify` accepts them all.
author: Second Brain
options:
  folder: {description: Where the units are., type: path, required: true}
  units: {description: The text of each unit by its file's name., type: dict, required: true}
"""
EXAMPLES = "# See roles/units/tasks/main.yml."

MARK = "# Managed by Ansible"
OTHER_ROLES = {"brain-firewall.service"}


def verify(module: AnsibleModule, units: dict[str, str]) -> None:
    with tempfile.TemporaryDirectory() as staged:
        for name, text in units.items():
            Path(staged, name).write_text(text, "utf-8")
        files = [f"{staged}/{name}" for name in units]
        command = ["systemd-analyze", "verify", "--recursive-errors=no", *files]
        status, _, complaint = module.run_command(command)
    if status:
        module.fail_json(msg=f"systemd does not accept them: {complaint}")


def main() -> None:
    module = AnsibleModule(
        argument_spec={
            "folder": {"type": "path", "required": True},
            "units": {"type": "dict", "required": True},
        },
        supports_check_mode=True,
    )
    folder, wanted = Path(module.params["folder"]), module.params["units"]
    files = filter(Path.is_file, folder.glob("brain[.-]*"))
    found = {file.name: file.read_text("utf-8") for file in files if file.name not in OTHER_ROLES}
    unwanted = [name for name, text in found.items() if MARK in text and name not in wanted]
    stale = [name for name, text in wanted.items() if found.get(name) != text]
    if not module.check_mode:
        if stale:
            verify(module, wanted)
        for name in stale:
            (new := folder / f".{name}.new").write_text(wanted[name], "utf-8")
            new.chmod(0o644)
            new.replace(folder / name)
        for name in unwanted:
            (folder / name).unlink()
    diff = [
        {"before": found.get(name, ""), "after": wanted.get(name, ""), "after_header": name}
        for name in stale + unwanted
    ]
    module.exit_json(changed=bool(diff), diff=diff)


if __name__ == "__main__":
    main()
