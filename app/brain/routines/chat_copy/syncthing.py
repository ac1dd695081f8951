"""Asks the server's Syncthing how recently each device had all the notes."""

import itertools
import logging
from collections.abc import Callable, Iterator
from datetime import datetime
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

PAGE = 5000  # Syncthing sets memory aside for a whole page, however little is on it.
Get = Callable[..., Any]
log = logging.getLogger(__name__)


def devices(config_file: Path, now: float) -> dict[str, float | None]:
    """Return each device's name with the time up to which it has every change, if there is one."""
    import httpx

    config = ElementTree.parse(config_file)
    ids = {each.attrib["name"]: each.attrib["id"] for each in config.findall("device")}
    with httpx.Client(
        transport=httpx.HTTPTransport(uds=config.findtext("gui/address", "")),
        base_url="http://localhost/rest",
        params={"folder": config.findall("folder")[0].attrib["id"]},
        headers={"X-API-Key": config.findtext("gui/apikey", "")},
        trust_env=False,
        timeout=30,
    ) as client:

        def get(path: str, **query: str | int) -> Any:
            return client.get(path, params=query).raise_for_status().json()

        try:
            return {name: _has_all_until(get, device, now) for name, device in ids.items()}
        except (httpx.HTTPError, KeyError) as error:
            log.warning("Syncthing does not say what its devices have (%s)", type(error).__name__)
            return dict.fromkeys(ids)


def _has_all_until(get: Get, device: str, now: float) -> float | None:
    """Return when the device was last seen or, if that is earlier, the oldest change it lacks."""
    folder, lacking = get("db/status"), list(_changes_lacking(get, device))
    # A folder in error is not scanned. A device with no file at all has not accepted the folder.
    if folder["state"] == "error" or len(lacking) >= folder["globalFiles"]:
        return None
    is_connected = get("system/connections")["connections"][device]["connected"]
    seen = now if is_connected else _timestamp(get("stats/device")[device]["lastSeen"])
    return min([seen, *lacking])


def _changes_lacking(get: Get, device: str) -> Iterator[float]:
    for page in itertools.count(1):
        needed = get("db/remoteneed", device=device, page=page, perpage=PAGE)["files"] or []
        for each in needed:
            if each["type"] == "FILE_INFO_TYPE_FILE" and not each["deleted"]:
                yield _timestamp(each["modified"])
        if len(needed) < PAGE:
            return


def _timestamp(text: str) -> float:
    return datetime.fromisoformat(text).timestamp()
