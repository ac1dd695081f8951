"""Serves the vault's files at `/file/PATH`, and the app's own at `/static/`."""

import mimetypes
import os
from typing import Any

from starlette.exceptions import HTTPException
from starlette.responses import FileResponse, Response
from starlette.routing import Mount
from starlette.staticfiles import StaticFiles

from brain.channels.web.visit import STATIC, Visit, page
from brain.vault.errors import VaultError
from brain.vault.layout import Vault

# A browser shows these and runs nothing. Any other kind is a download; an SVG still shows in `img`.
_SHOWN = ("image/png", "image/jpeg", "image/gif", "image/webp", "image/avif", "audio/", "video/")
_INERT = {
    "content-security-policy": "sandbox; default-src 'none'; media-src 'self'",
    "cache-control": "private, no-cache",
}


def visible_path(vault: Vault, path: str) -> str:
    """Return a file's real path in the vault. One outside it or in a dot folder is not found."""
    try:
        found = vault.find(path)
    except (VaultError, OSError):
        raise HTTPException(404) from None
    if "/." in f"/{found}" or not os.path.isfile(vault.root / found):
        raise HTTPException(404)
    return found


def file_response(file: os.PathLike[str]) -> Response:
    """Serve a file so that it cannot run as a page."""
    kind = mimetypes.guess_type(file)[0] or ""
    is_shown = kind.startswith(_SHOWN) and "xml" not in kind
    return FileResponse(
        file,
        headers=_INERT,
        # As a script or a style sheet, it would count as our own.
        media_type=kind if is_shown or kind == "image/svg+xml" else "application/octet-stream",
        filename=os.path.basename(file),
        content_disposition_type="inline" if is_shown else "attachment",
    )


def _vault_file(visit: Visit) -> Response:
    vault = visit.home.vault
    return file_response(vault.root / visible_path(vault, visit.request.path_params["path"]))


class _Static(StaticFiles):
    def file_response(self, *arguments: Any, **options: Any) -> Response:
        response = super().file_response(*arguments, **options)
        is_versioned = arguments[2]["query_string"]
        response.headers["cache-control"] = "max-age=31536000" if is_versioned else "no-cache"
        return response


ROUTES = [page("/file/{path:path}", _vault_file), Mount("/static", _Static(directory=STATIC))]
