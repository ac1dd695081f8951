"""Finds which of several keys opens the backups, so that no other is written anywhere."""

import subprocess

from ansible.module_utils.basic import AnsibleModule

DOCUMENTATION = """
module: brain_backup_key
short_description: Try keys against a restic repository, or against a copy from the chat
description: Returns the `index` of the first key that opens it, or null if none does.
author: Second Brain
options:
  keys: {description: The keys to try in order., type: list, elements: str, required: true}
  environment: {description: What restic needs to reach the repository., type: dict}
  file: {description: A copy from the chat to try them on instead., type: path}
  missing:
    description: What to do if there is no repository. It is made with the first key.
    choices: [refuse, create, allow]
"""
EXAMPLES = "# See roles/backup/tasks/key.yml."

WRONG_KEY = ("wrong password", "Bad session key")
# restic retries a store that does not answer for a quarter of an hour.
TIMEOUT_SECONDS = 90


def attempt(command: list[str], key: str, environment: dict[str, str]) -> str | None:
    """Run the command as `brain`, with the key on its input. Returns its complaint, if any."""
    try:
        done = subprocess.run(
            command,
            input=key,
            env={"PATH": "/usr/bin:/bin", "HOME": "/nonexistent", **environment},
            user="brain",
            group="brain-share",
            extra_groups=[],
            umask=0o027,
            cwd="/",
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            text=True,
            timeout=TIMEOUT_SECONDS,
        )
    except subprocess.TimeoutExpired:
        return f"There was no answer in {TIMEOUT_SECONDS} s."
    return done.stderr.strip() if done.returncode else None


def main() -> None:
    module = AnsibleModule(
        argument_spec={
            "keys": {"type": "list", "elements": "str", "required": True, "no_log": True},
            "environment": {"type": "dict", "default": {}, "no_log": True},
            "file": {"type": "path"},
            "missing": {"choices": ["refuse", "create", "allow"], "default": "refuse"},
        },
    )
    keys, file = module.params["keys"], module.params["file"]
    environment = {name: str(value) for name, value in module.params["environment"].items()}
    command = ["restic", "--no-cache", "--no-lock", "cat", "config"]
    if file:
        command = ["gpg", "--no-options", "--no-keyring", "--no-autostart", "--batch"]
        command += ["--pinentry-mode=loopback", "--passphrase-fd=0", "--decrypt", file]
    for index, key in enumerate(keys):
        complaint = attempt(command, key, environment)
        if complaint is None:
            module.exit_json(changed=False, index=index)
        if any(sign in complaint for sign in WRONG_KEY):
            continue
        if file:
            module.fail_json(msg=f"The file is not a whole copy from the chat: {complaint}")
        if module.params["missing"] == "allow":
            module.exit_json(changed=False, index=index)
        if module.params["missing"] == "create":
            complaint = attempt(["restic", "--no-cache", "init"], key, environment)
            if complaint is None:
                module.exit_json(changed=True, index=index)
        module.fail_json(msg=f"backup_repository cannot be opened. restic says: {complaint}")
    module.exit_json(changed=False, index=None)


if __name__ == "__main__":
    main()
