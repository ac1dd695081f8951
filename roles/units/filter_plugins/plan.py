"""Turns the table of services into unit files, and into what a rollout starts and restarts."""

from collections.abc import Callable
from typing import Any

from ansible.module_utils.parsing.convert_bool import boolean

Data = dict[str, Any]


def plan_units(services: Data, secrets: list[str], read_by: Data, paths: Data, folder: str) -> Data:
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
        if name.endswith("@"):
            continue
        if "timer" in service:
            # Its service reads the settings afresh on every run.
            units = [f"brain-{name}.timer"]
        reads = [f"{folder}/{unit}" for unit in units]
        settings = []
        if not (service.get("agent") or "timer" in service):
            reads += [f"{paths['settings']}/{file}" for file in service.get("reads", [])]
            reads += [f"{paths['credentials']}/{secret}" for secret in credentials]
            settings = [] if "command" in service else read_by[name]
        groups.append({"units": units, "reads": reads, "settings": settings})
    return {"files": [*files, {"file": "brain.target"}, {"file": "brain.slice"}], "groups": groups}


class FilterModule:
    def filters(self) -> dict[str, Callable[..., Data]]:
        return {"plan_units": plan_units}
