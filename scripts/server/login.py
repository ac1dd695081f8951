"""Makes sure that Ansible, which can ask nothing, will get in to a server and become root."""

import shutil
import subprocess
from pathlib import Path

import click

from scripts.server.inventory import Variables

# A key's passphrase is asked for once, and the agent then keeps the key for Ansible.
BY_KEY = ("-oPreferredAuthentications=publickey", "-oAddKeysToAgent=yes")


def check_ssh(server: Variables) -> None:
    """Log in once, so that ssh can ask about a new server, and leave our key there if need be."""
    tried = _run(server, "true", *BY_KEY)
    if "Permission denied" in tried.stdout and _copy_key(server):
        tried = _run(server, "true", *BY_KEY)
    if tried.returncode:
        raise click.UsageError(f"{tried.stdout}SSH could not log in. Check the user and address.")
    if _run(server, "true", "-oBatchMode=yes").returncode:
        raise click.ClickException(
            "Ansible cannot ask for your SSH key's passphrase. "
            'Run `eval "$(ssh-agent)" && ssh-add`, and then this command again.'
        )


def ask_sudo_password(server: Variables) -> Variables:
    """Return the variable with the password, if sudo wants one, once sudo has taken it."""
    if _run(server, '[ "$(id -u)" = 0 ] || sudo -k -n true').returncode == 0:
        return {}
    for _ in range(3):
        password = click.prompt("Your sudo password there", hide_input=True)
        tried = _run(server, "sudo -k -S -p '' true", typed=f"{password}\n")
        if tried.returncode == 0:
            return {"ansible_become_password": password}
        click.echo(tried.stdout.strip().partition("\n")[0])
    raise click.ClickException("That user cannot sudo. Run this again as root, or as one who can.")


def _copy_key(server: Variables) -> bool:
    question = "The server does not know your SSH key. Copy it there, with your password?"
    if not (shutil.which("ssh-copy-id") and click.confirm(question, default=True)):
        return False
    folder = Path.home() / ".ssh"
    if not any(folder.glob("id_*.pub")):
        folder.mkdir(mode=0o700, exist_ok=True)
        click.echo("You have no key yet, so one is made.")
        subprocess.call(["ssh-keygen", "-q", "-t", "ed25519", "-f", folder / "id_ed25519"])
    return subprocess.call(["ssh-copy-id", *_destination(server)]) == 0


def _destination(server: Variables) -> list[str]:
    port = ["-p", str(server["ansible_port"])] if "ansible_port" in server else []
    user = f"{server['ansible_user']}@" if "ansible_user" in server else ""
    return [*port, f"{user}{server['ansible_host']}"]


def _run(
    server: Variables, script: str, *options: str, typed: str = ""
) -> subprocess.CompletedProcess[str]:
    shell = ["sh", "-c"]
    if "ansible_host" in server:
        shell = ["ssh", "-oConnectTimeout=15", *options, *_destination(server)]
    return subprocess.run(
        [*shell, script], input=typed, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    )
