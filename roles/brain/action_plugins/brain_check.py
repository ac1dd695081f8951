"""Refuses a host's variables on the controller, before anything reaches the host.

Each fault is one line in the names that the operator wrote. It never holds a value that may be a
secret. The app's own settings class, from the checkout, judges the settings.
"""

import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from difflib import get_close_matches
from pathlib import Path, PurePosixPath
from typing import Any

import yaml
from ansible.errors import AnsibleError
from ansible.module_utils.common.arg_spec import ArgumentSpecValidator
from ansible.plugins.action import ActionBase
from ansible.vars.plugins import get_vars_from_inventory_sources

CHECKOUT = Path(__file__).parents[3]
sys.path.insert(0, str(CHECKOUT / "app"))

from brain.agent.models.providers import PROVIDERS, key_of  # noqa: E402
from brain.errors import SetupError  # noqa: E402
from brain.settings import VARIABLE_OF, Settings  # noqa: E402
from brain.settings_file import SERVER_FILE  # noqa: E402

Variables = dict[str, Any]
FIELDS = {name: Settings.model_fields[name.lower()] for name in Settings.names()}
SECRETS = list(filter(Settings.is_secret, FIELDS))
GROUPS = ("brain_settings", "brain_keys")
TYPES = {"bool": "true or false", "int": "a number", "list": "a list", "dict": "names with values"}
# The units can see no home folder, and a folder is handed over to one of their users.
PLACES = "/srv, /mnt, /media or /data"
FOLDER = r"/(srv|mnt|media|data)(/\w[\w.-]*)+"
PERIODS = ("last", "hourly", "daily", "weekly", "monthly", "yearly", "within")
CALENDAR_WORD = (
    r"(mon|tue|wed|thu|fri|sat|sun)\w*|(minute|hour|dai|week|month|quarter|year|(semi)?annual)ly"
)


def specs() -> Variables:
    """Every variable that an operator may set, from the roles' argument specs."""
    files = CHECKOUT.glob("roles/*/meta/argument_specs.yml")
    roles = (yaml.safe_load(file.read_text())["argument_specs"]["main"] for file in files)
    return {name: spec for role in roles for name, spec in role["options"].items()}


def as_text(value: object) -> str:
    if value is False:  # YAML reads a bare `off` so.
        return "off"
    return ",".join(map(str, value)) if isinstance(value, list) else str(value)


def unknown(name: str, where: str, known: Iterable[str]) -> str:
    close = get_close_matches(name, list(known), 1)
    advice = f"Did you mean {close[0]}?" if close else "Correct or remove it."
    return f"{name} in {where} is not known. {advice}"


def misspelt(names: Iterable[str], known: Variables) -> Iterator[str]:
    """An inventory may serve other playbooks too, so only names that are like ours count."""
    for name in names:
        # By Ansible's custom, vault_NAME holds the secret for NAME.
        if name.removeprefix("vault_") in known or name.startswith("ansible_"):
            continue
        if name in FIELDS:
            group = "brain_keys" if name in SECRETS else "brain_settings"
            place = f"as {VARIABLE_OF[name]}" if name in VARIABLE_OF else f"under {group}"
            yield f"{name} is not a variable. Write it {place}."
        elif f"brain_{name}" in known:
            yield f"{name} is not a variable. Did you mean brain_{name}?"
        elif name.startswith("brain_") or get_close_matches(name, list(known), 1, 0.85):
            yield unknown(name, "the inventory", known)


def mistyped(given: Variables, known: Variables) -> Iterator[str]:
    for name, value in given.items():
        kind = known[name].get("type")
        if value is None:
            # Only for optional text is a blank as good as no line at all.
            if kind in TYPES or known[name].get("default"):
                yield f"{name} is blank. Remove that line, or give it a value."
            continue
        if kind and ArgumentSpecValidator({name: {"type": kind}}).validate({name: value}).errors[:]:
            yield f"{name} is not valid. Set it to {TYPES.get(kind, 'text')}."


def setting_faults(given: Variables, values: Variables, own: Iterable[str]) -> Iterator[str]:
    group_of = {name: group for group in GROUPS for name in given[group]}
    for name, group in group_of.items():
        if name not in FIELDS:
            yield unknown(name, group, FIELDS)
        elif name in own:
            advice = f"Set {VARIABLE_OF[name]}." if name in VARIABLE_OF else "The playbook sets it."
            yield f"{name} cannot be set in {group}. {advice}"
    if not given["brain_timezone"]:
        yield "brain_timezone is not set. Set it to an IANA time zone, such as Europe/Berlin."
    try:
        settings = Settings.of({n: as_text(v).strip() for n, v in values.items()}, SERVER_FILE)
    except SetupError as error:
        name, _, fault = str(error).partition(" ")
        if name.endswith("_TIME") and isinstance(values.get(name), int):
            fault = 'is not valid. Put the time in quotes, such as "21:00".'
        if name == "WEB_URL":
            fault = "is not valid. Set it to a name alone, such as brain.example.org."
        written = VARIABLE_OF.get(name) or f"{name} in {group_of.get(name, 'brain_settings')}"
        yield f"{written} {fault}"
        return
    provider = settings.model_provider
    if PROVIDERS[provider].needs_key and not key_of(settings, provider):
        yield f"brain_model_key is not set, and {provider} needs it. Add it with `make secrets`."
    if PROVIDERS[provider].behind_gateway and not settings.gateway_url:
        yield f"{provider} needs the gateway. Set gateway_enabled to true."
    wants_extras = settings.embeddings != "off" or settings.speech_engine == "local"
    if wants_extras and not given["brain_extras"]:
        yield "Embeddings and local speech are not installed. Set brain_extras to true."
    if re.match("https?://[^/]*@", settings.vault_git_remote or ""):
        yield (
            "VAULT_GIT_REMOTE holds a token, which the agent could read. Use the SSH address, such "
            "as git@github.com:you/vault.git."
        )


def replaced(given: Variables, layers: Iterable[tuple[str, Variables]]) -> Iterator[str]:
    """Ansible does not join two variables of one name: it takes one, and drops the other."""
    for place, variables in layers:
        for group in GROUPS:
            written = variables.get(group)
            names = written if isinstance(written, dict) else ()
            if lost := [name for name in names if not any(name in given[each] for each in GROUPS)]:
                yield (
                    f"Another {group} replaces the one for {place}, and lacks {', '.join(lost)}. "
                    "Repeat each there, or leave it blank there for its default."
                )


def folder_faults(given: Variables) -> Iterator[str]:
    def is_apart(folder: str) -> bool:
        paths = PurePosixPath(folder), PurePosixPath(given["brain_vault_path"])
        return not (paths[0].is_relative_to(paths[1]) or paths[1].is_relative_to(paths[0]))

    if not re.fullmatch(FOLDER, given["brain_vault_path"]):
        yield (
            f"brain_vault_path is not valid. Set it to a folder inside {PLACES}, with no spaces "
            "and no slash at the end."
        )
    for folder in given["brain_workspace_folders"]:
        if not (re.fullmatch(FOLDER, folder) and is_apart(folder)):
            yield (
                f"{folder} in brain_workspace_folders is not valid. Name a folder apart from the "
                f"vault inside {PLACES}."
            )
    repository = given["backup_repository"]
    allowed = rf"[a-z0-9]+:.+|/var/backups(/\w[\w.-]*)+|{FOLDER}"
    if not (re.fullmatch(allowed, repository) and is_apart(repository)):
        yield (
            "backup_repository is not valid. Set it to a restic address, or to a folder apart from "
            f"the vault inside /var/backups, {PLACES}."
        )


def role_faults(given: Variables, services: Iterable[str]) -> Iterator[str]:
    if not re.fullmatch(r"never|([01]\d|2[0-3]):[0-5]\d", given["updates_reboot_time"]):
        yield 'updates_reboot_time is not valid. Set it to never, or a time in quotes: "05:30".'
    for port in given["firewall_open_ports"]:
        if not re.fullmatch(r"[1-9]\d{0,4}(-\d{1,5})?/(tcp|udp)", port):
            yield f"{port} in firewall_open_ports is not valid. Write 443/tcp or 60000-61000/udp."
    if given["web_caddy"] and re.search(r":\d+$", given["web_domain"]):
        yield "web_domain has a port, and Caddy serves only 443. Remove it, or set web_caddy false."
    if given["backup_ssh_key"] and not given["backup_repository"].startswith("sftp:"):
        yield "backup_ssh_key is set, but backup_repository does not start with sftp:. Correct one."
    # The host's systemd has the last word on the numbers in it.
    rest = re.sub(CALENDAR_WORD, "*", given["backup_schedule"].lower())
    if not re.fullmatch(r"[-\d*:,./~ ]+", rest) or rest.isdigit():
        yield 'backup_schedule is not valid. Set it to daily, or times in quotes: "04,16:30".'
    for period, count in given["backup_keep"].items():
        if period.removeprefix("within-") not in PERIODS:
            yield unknown(period, "backup_keep", PERIODS)
        elif not re.fullmatch(r"(\d+[ymdh])+" if "within" in period else r"\d+", str(count)):
            yield f"{period} in backup_keep is not valid. Set it to a number of snapshots."
    for service, megabytes in given["units_memory"].items():
        if service not in services:
            yield unknown(service, "units_memory", services)
        elif not str(megabytes).isdigit():
            yield f"{service} in units_memory is not valid. Set it to a number of MB, such as 900."
    for name, device in given["syncthing_devices"].items():
        if not re.fullmatch("([A-Z2-7]{7}-){7}[A-Z2-7]{7}", str(device)):
            yield f"{name} in syncthing_devices is not valid. Copy the whole id from its app."


def token_faults(host: str, task_vars: Variables) -> Iterator[str]:
    def bot_of(name: str, variable: str) -> str:
        """Return the start of a token, which says whose it is."""
        with suppress(AnsibleError):  # Another owner's secrets may have another password.
            return re.split("[:.]", str(task_vars["hostvars"][name].get(variable) or ""))[0]
        return ""

    variables = [VARIABLE_OF[name] for name in SECRETS if name.endswith("_BOT_TOKEN")]
    bots = {name: bot for name in variables if (bot := bot_of(host, name))}
    if not (bots or task_vars["hostvars"][host].get("web_domain")):
        yield (
            f"brain_telegram_bot_token is not set. Run `make secrets HOST={host}` and set it to "
            "the token from @BotFather, or set brain_discord_bot_token or web_domain."
        )
    for variable, bot in bots.items():
        for other in task_vars["groups"]["brains"]:
            if other != host and bot_of(other, variable) == bot:
                yield (
                    f"{variable} is {other}'s too, and each would take the other's "
                    "messages. Give each host a bot of its own."
                )


class ActionModule(ActionBase):
    """Returns the settings for `.env` as `plain`, the names of the `secrets`, and `defaults`."""

    _requires_connection = False

    def run(self, tmp: None = None, task_vars: Variables | None = None) -> Variables:
        assert task_vars is not None
        if faults := list(self._faults(task_vars)):
            return {"failed": True, "msg": "\n".join(faults)}
        values = self._templar.template(task_vars["brain_values"])
        return {
            "plain": {name: as_text(v) for name, v in values.items() if name not in SECRETS},
            "secrets": [name for name in SECRETS if name in values],
            "defaults": {n: f.default for n, f in FIELDS.items() if isinstance(f.default, str)},
        }

    def _layers(self, name: str) -> Iterator[tuple[str, Variables]]:
        """Yield the variables of a host and of each of its groups, before Ansible joins them."""
        inventory = self._task.get_variable_manager()._inventory
        host, sources = inventory.get_host(name), [*inventory._sources, self._loader.get_basedir()]
        for each in (*host.get_groups(), host):
            yield each.name, each.vars
            for source in sources:  # Their group_vars and host_vars.
                yield (
                    each.name,
                    get_vars_from_inventory_sources(self._loader, [source], [each], "task"),
                )

    def _faults(self, task_vars: Variables) -> Iterator[str]:
        host, known = task_vars["inventory_hostname"], specs()
        yield from misspelt(task_vars["hostvars"][host], known)
        written = {n: self._templar.template(task_vars[n]) for n in known if n in task_vars}
        if faults := list(mistyped(written, known)):
            yield from faults
            return
        written = {name: value for name, value in written.items() if value is not None}
        kept = ("type", "elements", "default")
        plain_specs = {n: {key: s[key] for key in kept if key in s} for n, s in known.items()}
        given = ArgumentSpecValidator(plain_specs).validate(written).validated_parameters
        values = self._templar.template(task_vars["brain_values"])
        yield from token_faults(host, task_vars)
        yield from setting_faults(given, values, task_vars["brain_own_settings"])
        yield from replaced(given, self._layers(host))
        yield from folder_faults(given)
        yield from role_faults(given, list(task_vars["units_services"]))
