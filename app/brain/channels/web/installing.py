"""What a phone needs to install the app, to share to it, and to capture with no network."""

import json

from starlette.responses import JSONResponse, Response

from brain.channels.web.visit import STATIC, Visit, page, static


def manifest(visit: Visit) -> Response:
    shared = {"title": "title", "text": "text", "url": "url"}
    return JSONResponse(
        {
            "name": "Second Brain",
            "short_name": "Brain",
            "start_url": "/chat",
            "scope": "/",
            "display": "standalone",
            "icons": [{"src": static("icon.png"), "sizes": "512x512", "purpose": "any maskable"}],
            "shortcuts": [{"name": visit.i18n.gettext("Today"), "url": "/"}],
            # `worker.js` answers this address, with no network.
            "share_target": {
                "action": "/share",
                "method": "POST",
                "enctype": "multipart/form-data",
                "params": shared | {"files": [{"name": "file", "accept": ["*/*"]}]},
            },
        },
        media_type="application/manifest+json",
    )


def offline(visit: Visit) -> Response:
    """Serve the chat with no messages in it. The browser keeps this page, and no other."""
    visit.request.state.sign_in = None
    return visit.render("chat.html", items=None)


def worker(visit: Visit) -> Response:
    """Serve the service worker. Its text changes with what it keeps, so that it is renewed."""
    files = [static(file.name) for file in sorted(STATIC.iterdir()) if file.is_file()]
    version = {"queue": static("queue.js"), "files": files, "language": visit.i18n.language}
    text = f"const APP = {json.dumps(version)};\n{(STATIC / 'worker.js').read_text()}"
    return Response(text, media_type="text/javascript")


ROUTES = [page("/manifest.json", manifest), page("/offline", offline), page("/worker.js", worker)]
