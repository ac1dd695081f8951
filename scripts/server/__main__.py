"""The commands behind the targets in deploy.mk. Each ends in ansible-playbook."""

import json
import subprocess
import sys
import tempfile
from functools import cached_property
from pathlib import Path

import click

from scripts.server import CHECKOUT, guide, inventory, login, sealed

FIRST_HOST = "brain"
playbook_options = click.argument("options", nargs=-1, type=click.UNPROCESSED)


class Controller:
    def __init__(self, host: str | None, private_folder: Path) -> None:
        self.host, self.folder = host, private_folder

    @cached_property
    def hosts(self) -> list[str]:
        """Those that the command is about."""
        if not inventory.FILE.exists():
            raise click.ClickException("There is no server yet. Run `make deploy` in a terminal.")
        known = inventory.hosts()
        if self.host and self.host not in known:
            raise click.ClickException(f"There is no host {self.host}, only {', '.join(known)}.")
        return [self.host] if self.host else known

    def only_host(self) -> str:
        if len(self.hosts) > 1:
            raise click.ClickException(f"Name one of {', '.join(self.hosts)}: HOST={self.hosts[0]}")
        return self.hosts[0]

    def guide_if_new(self, options: tuple[str, ...]) -> None:
        if not (inventory.FILE.exists() or _names_inventory(options)) and sys.stdin.isatty():
            guide.ask_all(self.host or FIRST_HOST)

    def play(self, name: str, *options: str, quiet: bool = False, **variables: object) -> None:
        """Run a playbook, and end as it did if it fails."""
        command = [inventory.program("ansible-playbook"), f"playbooks/{name}.yml", *options]
        if not _names_inventory(options):
            command += self._password_options(options)
        if self.host:
            command += ["--limit", self.host]
        command += ["--extra-vars", json.dumps(variables)]
        output = subprocess.PIPE if quiet else None
        done = subprocess.run(command, cwd=CHECKOUT, stdout=output, text=True)
        if done.returncode:
            lines = (done.stdout or "").splitlines(keepends=True)
            click.echo("".join(line for line in lines if not line.startswith("changed:")), nl=False)
            sys.exit(done.returncode)

    def _password_options(self, options: tuple[str, ...]) -> list[str]:
        if any("vault-" in option or option == "-J" for option in options):
            return []
        if not any(self.folder.glob("password-*")):
            hosts = inventory.hosts(*_limit_in(options)) if _limit_in(options) else self.hosts
            for number, password in enumerate(sealed.passwords_for(hosts)):
                sealed.write_private(self.folder / f"password-{number}", password.encode())
        return [f"--vault-password-file={file}" for file in self.folder.glob("password-*")]


def _names_inventory(options: tuple[str, ...]) -> bool:
    return any(option.startswith(("-i", "--inventory")) for option in options)


def _limit_in(options: tuple[str, ...]) -> list[str]:
    words = [word for option in options for word in option.split("=", 1)]
    return next((words[i : i + 2] for i, word in enumerate(words) if word in ("-l", "--limit")), [])


@click.group()
@click.option("--host")
@click.pass_context
def server(context: click.Context, host: str | None) -> None:
    folder = context.with_resource(tempfile.TemporaryDirectory(prefix="brain-"))
    context.obj = Controller(host, Path(folder))


@server.command()
@playbook_options
@click.pass_obj
def deploy(controller: Controller, options: tuple[str, ...]) -> None:
    controller.guide_if_new(options)
    controller.play("site", *options)


@server.command()
@click.pass_obj
def secrets(controller: Controller) -> None:
    sealed.edit(controller.only_host())


@server.command()
@playbook_options
@click.pass_obj
def rollback(controller: Controller, options: tuple[str, ...]) -> None:
    controller.play("rollback", *options)


@server.command()
@playbook_options
@click.pass_obj
def uninstall(controller: Controller, options: tuple[str, ...]) -> None:
    controller.play("uninstall", *options)


@server.command()
@click.option("--file", type=click.Path(path_type=Path))
@playbook_options
@click.pass_obj
def restore(controller: Controller, file: Path | None, options: tuple[str, ...]) -> None:
    variables = {}
    if file:
        if not (file := file.expanduser().absolute()).is_file():
            raise click.ClickException(f"There is no file {file}.")
        variables["backup_file"] = str(file)
    elif not (inventory.FILE.exists() or _names_inventory(options)):
        raise click.ClickException(
            "Name the copy from the chat with FILE=, or write inventory/hosts.yml with the "
            "backup_repository."
        )
    controller.guide_if_new(options)
    controller.play("restore", *options, **variables)


@server.command()
@click.argument("address")
@playbook_options
@click.pass_obj
def move(controller: Controller, address: str, options: tuple[str, ...]) -> None:
    if not address:
        raise click.ClickException("Name the new server, as in: make move TO=root@203.0.113.7")
    host, new = controller.only_host(), inventory.address_variables(address)
    if sys.stdin.isatty():
        login.check_ssh(new)
    new = {"ansible_connection": "ssh", "ansible_port": None} | new
    click.echo("Looking at the new server.")
    controller.play("restore", "--check", *options, quiet=True, backup_replace=False, move_to=new)
    if {"--check", "-C"} & set(options):
        return
    parcel = str(controller.folder / "parcel.tar")
    controller.play("move_out", *options, backup_parcel=parcel)
    try:
        controller.play("restore", *options, backup_parcel=parcel, move_to=new)
    except SystemExit:
        click.echo(
            "The old server is stopped, and has everything. Reinstall the new one's system and "
            "move again, or switch the new one off and start the old one with `make deploy`."
        )
        raise
    inventory.update(host, new)
    click.echo(f"{host} is now {address}. The old server is stopped, and still has its notes.")


if __name__ == "__main__":
    server(prog_name="make")
