"""Describes several folders alike, for `brain_files`."""

from collections.abc import Callable

Entries = list[dict[str, str]]


def at_paths(paths: list[str], **attributes: str) -> Entries:
    return [{"path": path, **attributes} for path in paths]


class FilterModule:
    def filters(self) -> dict[str, Callable[..., Entries]]:
        return {"at_paths": at_paths}
