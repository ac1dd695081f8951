"""Turns the table of services into unit files, and into what a rollout starts and restarts."""

from collections.abc import Callable
from typing import Any

from ansible.module_utils.parsing.convert_bool import boolean

Data = dict[str, Any]


def plan_units(services: Data, secrets: list[str], paths: Data) -> Data:
    """`files` are the units to write. Each of the `groups` restarts when a file it `reads` does."""
    files, groups = [], []
    for name, service in services.items():
        if not boolean(service.get("enabled", True)):
            continue
        credentials = [secret for secret in service.get("secrets", []) if secret in secrets]
        kinds = [kind for kind in ("socket", "timer") if kind in service] + ["service"]
        units = [f"brain-{name}.{kind}" for kind in kinds]
        files += [
            {"file": unit, "name": name, "service": service | {"secrets": credentials}}
            for unit in units
        ]
        if service.get("on_demand"):
            continue
        if "timer" in service:
            # Its service reads the settings afresh on every run.
            units = [f"brain-{name}.timer"]
        reads = [f"{paths['units']}/{unit}" for unit in units]
        if not (service.get("agent") or "timer" in service):
            settings = service.get("reads", []) + ([] if "command" in service else [".env"])
            reads += [f"{paths['settings']}/{file}" for file in settings]
            reads += [f"{paths['credentials']}/{secret}" for secret in credentials]
        if service.get("when_called"):
            # The service stops with its socket.
            units = [f"brain-{name}.socket"]
        group = {"units": units, "reads": reads}
        if "trial" in service:
            group["trial"] = f"brain-{service['trial']}.service"
        groups.append(group)
    return {"files": [{"file": "brain.slice"}, *files, {"file": "brain.target"}], "groups": groups}


class FilterModule:
    def filters(self) -> dict[str, Callable[..., Data]]:
        return {"plan_units": plan_units}
