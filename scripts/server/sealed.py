"""The secrets in the inventory, which ansible-vault encrypts, and their passwords."""

import os
import re
import secrets
import shutil
from collections.abc import Iterable
from pathlib import Path

import click
import yaml
from ansible.errors import AnsibleError
from ansible.parsing.dataloader import DataLoader
from ansible.parsing.vault import VaultLib, VaultSecret, get_file_vault_secret

from scripts.server import CHECKOUT, inventory

FOLDER = CHECKOUT / "inventory"
HEADER = b"$ANSIBLE_VAULT"


def file_of(host: str) -> Path:
    return FOLDER / "host_vars" / host / "secrets.yml"


def password_file() -> Path:
    """Outside the checkout, so that a copy of that gives no secret away."""
    chosen = os.environ.get("ANSIBLE_VAULT_PASSWORD_FILE")
    return Path(chosen or "~/.config/brain/secrets-password").expanduser()


def own_password() -> str:
    """The password for new secrets. The first use makes one."""
    if not (file := password_file()).exists():
        write_private(file, secrets.token_urlsafe(30).encode())
    return _kept_passwords()[0]


def write_private(file: Path, content: bytes) -> None:
    file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    staged = file.with_name(f".{file.name}")
    staged.touch(0o600)
    staged.write_bytes(content)
    staged.replace(file)


def passwords_for(hosts: Iterable[str]) -> list[str]:
    """What opens the encrypted files that these hosts use. Any that is not kept is asked for."""
    passwords = _kept_passwords()
    for file in sorted(filter(Path.is_file, FOLDER.rglob("[!.]*"))):
        first, *rest = file.relative_to(FOLDER).parts
        if first == "host_vars" and not {rest[0], Path(rest[0]).stem} & set(hosts):
            continue
        if (content := file.read_bytes()).startswith(HEADER):
            _open(file, passwords)
        elif HEADER in content and not passwords:  # One value in it is encrypted.
            passwords.append(_ask(file))
    return passwords


def save(host: str, text: str, password: str) -> None:
    write_private(file_of(host), _vault(password).encrypt(text))


def edit(host: str) -> None:
    file = file_of(host)
    if not file.exists():
        text, password = (FOLDER / "secrets.example").read_text(), own_password()
    elif file.read_bytes().startswith(HEADER):
        text, password = _open(file, _kept_passwords())
    else:
        text, password = file.read_text(), own_password()
    editor = os.environ.get("VISUAL") or os.environ.get("EDITOR")
    if not (editor := editor or shutil.which("nano") or shutil.which("vi")):
        raise click.ClickException("There is no editor. Install nano, or name yours in EDITOR.")
    while True:
        text = click.edit(text, editor=editor, extension=".yml", require_save=False) or ""
        if not (fault := _fault_in(text)):
            break
        click.confirm(f"{fault} Edit again?", default=True, abort=True)
    save(host, text, password)
    click.echo(f"Saved {file.relative_to(CHECKOUT)}. `make deploy` applies it.")


def _fault_in(text: str) -> str | None:
    try:
        yaml.compose(text)
    except yaml.MarkedYAMLError as error:
        return f"Line {error.problem_mark.line + 1 if error.problem_mark else 1} is not valid YAML."
    # The deploy would refuse it, and here it can still be edited.
    settings = re.compile(r"^[^#\n]*\bbrain_settings:", re.MULTILINE)
    if settings.search(text) and settings.search(inventory.FILE.read_text()):
        return "brain_settings would replace the one in inventory/hosts.yml. Write brain_keys here."
    return None


def _kept_passwords() -> list[str]:
    if not password_file().exists():
        return []
    # As Ansible reads it: the file may be a program that prints the password.
    secret = get_file_vault_secret(str(password_file()), loader=DataLoader())
    secret.load()
    return [secret.bytes.decode()]


def _open(file: Path, passwords: list[str]) -> tuple[str, str]:
    """The file's text and its password, which is added to `passwords` if it had to be typed."""
    for attempt in range(len(passwords) + 3):
        if attempt == len(passwords):
            passwords.append(_ask(file))
        try:
            password = passwords[attempt]
            return _vault(password).decrypt(file.read_bytes()).decode(), password
        except AnsibleError:
            continue
    raise click.ClickException(f"That password does not open {file.relative_to(CHECKOUT)}.")


def _ask(file: Path) -> str:
    return str(click.prompt(f"Password of {file.relative_to(CHECKOUT)}", hide_input=True))


def _vault(password: str) -> VaultLib:
    return VaultLib([("default", VaultSecret(password.encode()))])
