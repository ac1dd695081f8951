"""Serves the vault's files at `/file/PATH`, and the app's own at `/static/`."""

import mimetypes
import os
from typing import Any
from urllib.parse import quote

from starlette.exceptions import HTTPException
from starlette.responses import FileResponse, RedirectResponse, Response
from starlette.routing import Mount
from starlette.staticfiles import StaticFiles

from brain.channels.web.visit import STATIC, Visit, page
from brain.commands.notes import lookup
from brain.vault.layout import Vault
from brain.vault.names import is_note, name_of

# A browser shows these and runs nothing. Any other kind is a download; an SVG still shows in `img`.
_SHOWN = ("image/png", "image/jpeg", "image/gif", "image/webp", "image/avif", "audio/", "video/")
# Python's own table lacks these.
_TYPES = {".m4a": "audio/mp4", ".ogg": "audio/ogg", ".oga": "audio/ogg", ".webp": "image/webp"}
_INERT = {
    "content-security-policy": "sandbox; default-src 'none'; media-src 'self'",
    "cache-control": "private, no-cache",
}


def visible_path(vault: Vault, path: str) -> str:
    """Return a file's real path in the vault. One outside it or in a dot folder is not found."""
    if not (found := vault.visible(path)):
        raise HTTPException(404)
    return found


def file_response(file: os.PathLike[str]) -> Response:
    """Serve a file so that it cannot run as a page."""
    kind = _TYPES.get(os.path.splitext(file)[1].lower()) or mimetypes.guess_type(file)[0] or ""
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
    home = visit.home
    return file_response(
        home.vault.root / visible_path(home.vault, visit.request.path_params["path"])
    )


def _go(visit: Visit) -> Response:
    """Follow a link from a chat: to the one file that it names, or else to a search for it."""
    target = visit.request.query_params.get("to", "")
    match lookup.linked(visit.home, target) if target else []:
        case [path]:
            return RedirectResponse(f"/{'note' if is_note(path) else 'file'}/{quote(path)}", 303)
    return RedirectResponse(f"/search?q={quote(name_of(target))}", 303)


class _Static(StaticFiles):
    def file_response(self, *arguments: Any, **options: Any) -> Response:
        response = super().file_response(*arguments, **options)
        is_versioned = arguments[2]["query_string"]
        response.headers["cache-control"] = "max-age=31536000" if is_versioned else "no-cache"
        return response


ROUTES = [
    page("/file/{path:path}", _vault_file),
    page("/go", _go),
    Mount("/static", _Static(directory=STATIC)),
]
