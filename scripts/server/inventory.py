"""Reads and writes inventory/hosts.yml, and keeps the operator's comments in it."""

import json
import re
import subprocess
import sys
from pathlib import Path
from typing import Any

import click
from ruamel.yaml import YAML

from scripts.server import CHECKOUT

FILE = CHECKOUT / "inventory/hosts.yml"
HEADER = "# One host for each owner. docs/install.md lists every variable.\n"
Variables = dict[str, Any]


def program(name: str) -> str:
    return str(Path(sys.executable).with_name(name))


def hosts(*limit: str) -> list[str]:
    """The hosts' names. No encrypted file is opened for them."""
    command = [program("ansible"), "--list-hosts", "brains", *limit]
    done = subprocess.run(command, cwd=CHECKOUT, input="", capture_output=True, text=True)
    if names := done.stdout.split()[2:]:
        return names
    raise click.ClickException(f"{FILE} names no host under `brains`.\n{done.stderr}".strip())


def address_variables(address: str) -> Variables:
    """Read `user@server:port`, of which only the server is needed. IPv6 goes in brackets."""
    found = re.fullmatch(r"(?:(\w[\w.-]*)@)?(?:(\w[\w.-]*)|\[([\w:]+)])(?::(\d+))?", address)
    if not found:
        raise click.UsageError("Write the server as root@203.0.113.7 or dana@example.org:2222.")
    user, name, ipv6, port = found.groups()
    variables = {"ansible_host": name or ipv6, "ansible_user": user}
    return {k: v for k, v in (variables | {"ansible_port": port and int(port)}).items() if v}


def create(host: str, variables: Variables) -> None:
    with FILE.open("x") as file:
        file.write(HEADER)
        YAML().dump({"brains": {"hosts": {host: variables}}}, file)


def update(host: str, variables: Variables) -> None:
    """Set these variables of the host, and remove those that are None."""
    yaml = YAML()
    yaml.preserve_quotes = True
    written = yaml.load(FILE)
    try:
        listed = written["brains"]["hosts"]
        listed[host] = listed[host] or {}
    except (KeyError, TypeError):
        message = f"Set {json.dumps(variables)} for {host} before the next deploy."
        raise click.ClickException(message) from None
    for name, value in variables.items():
        if value is None:
            listed[host].pop(name, None)
        else:
            listed[host][name] = value
    staged = FILE.with_suffix(".new")
    yaml.dump(written, staged)
    staged.replace(FILE)
