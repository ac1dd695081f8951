"""Writes through Obsidian's Local REST API, so that a note changes in the open app at once."""

import os
import ssl
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import quote, urlsplit

from brain import http_client
from brain.errors import Translatable
from brain.settings import Settings
from brain.vault.errors import VaultError
from brain.vault.names import fold

if TYPE_CHECKING:
    import httpx

# The vault's lock is held meanwhile, so a frozen Obsidian must not be waited for long.
READ_SECONDS, WRITE_SECONDS = 2, 20


class Unavailable(Exception):
    """Obsidian is closed, or refuses us. `setting` names the setting to blame, if there is one."""

    def __init__(self, setting: str | None = None) -> None:
        self.setting = setting


class _Frozen(Unavailable):
    """Obsidian did not answer in time, and may still do what it was asked."""


class ObsidianApi:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        # While a write is unanswered, this symlink names its note. It outlives our process.
        self._unanswered = settings.runtime_dir / "obsidian-writing"

    def wrong_setting(self) -> str | None:
        try:
            self._ask("GET", "", READ_SECONDS)
        except Unavailable as error:
            return error.setting
        return None

    def has(self, root: Path) -> bool:
        """Whether the vault that is open in Obsidian can be this one, by its top-level names."""
        response = self._ask("GET", "", READ_SECONDS)
        try:
            # An empty vault has no listing.
            theirs = set(map(fold, response.json()["files"] if response.is_success else ()))
        except (ValueError, KeyError, TypeError):
            return False
        return {name.rstrip("/") for name in theirs} <= set(map(fold, os.listdir(root)))

    def read(self, path: str) -> bytes | None:
        try:
            response = self._ask("GET", path, READ_SECONDS)
        except _Frozen:
            # When it wakes, it would write over whatever we had put on the disk meanwhile.
            if self._unanswered.is_symlink() and os.readlink(self._unanswered) == path:
                raise VaultError(
                    Translatable("Obsidian froze while writing {path}. Close it.", path=path)
                ) from None
            raise
        return response.content if response.is_success else None

    def write(self, path: str, content: bytes) -> None:
        """Write a note. Call this only after a `read` that Obsidian answered."""
        self._unanswered.symlink_to(path)
        if not self._ask("PUT", path, WRITE_SECONDS, content).is_success:
            raise Unavailable

    def _ask(
        self, method: str, path: str, seconds: float, content: bytes | None = None
    ) -> "httpx.Response":
        import httpx

        if not (key := self._settings.obsidian_api_key):
            raise Unavailable("OBSIDIAN_API_KEY")
        headers = {"Authorization": f"Bearer {key.get_secret_value()}"}
        if content is not None:
            headers["Content-Type"] = _media_type(path, content)
        url = f"{self._settings.obsidian_api_url}/vault/{quote(path, errors='surrogateescape')}"
        try:
            response = self._client.request(
                method, url, content=content, headers=headers, timeout=seconds
            )
        except httpx.TimeoutException as error:
            raise _Frozen from error
        except httpx.HTTPError as error:
            self._unanswered.unlink(missing_ok=True)
            distrusted = "CERTIFICATE_VERIFY_FAILED" in str(error)
            raise Unavailable("OBSIDIAN_API_VERIFY" if distrusted else None) from error
        except ssl.SSLError as error:
            raise Unavailable("OBSIDIAN_API_VERIFY") from error
        self._unanswered.unlink(missing_ok=True)
        if not response.is_success and response.status_code != 404:
            raise Unavailable("OBSIDIAN_API_KEY" if response.status_code in (401, 403) else None)
        return response

    @cached_property
    def _client(self) -> "httpx.Client":
        verify = self._settings.obsidian_api_verify
        if verify is None:
            # The plugin signs its own certificate, and loopback traffic never leaves the machine.
            host = urlsplit(self._settings.obsidian_api_url).hostname
            verify = host not in ("127.0.0.1", "::1", "localhost")
        trust = ssl.create_default_context(cafile=verify) if isinstance(verify, Path) else verify
        return http_client.client(READ_SECONDS, direct=True, verify=trust)


def _media_type(path: str, content: bytes) -> str:
    """Return the type under which to send a file, so that its bytes arrive unchanged.

    The plugin decodes whatever is sent as text, which would drop a BOM and spoil any other
    encoding.
    """
    survives = path.endswith(".md") and content.decode("utf-8-sig", "replace").encode() == content
    return "text/markdown" if survives else "application/octet-stream"
