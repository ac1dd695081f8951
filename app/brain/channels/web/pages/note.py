"""A note or another file, with what links to it, its neighbourhood and its history."""

import posixpath
from bisect import bisect
from urllib.parse import quote, urlencode

from markupsafe import Markup
from starlette.responses import RedirectResponse, Response

from brain.channels.web.notes import spans
from brain.channels.web.notes.renderer import Renderer
from brain.channels.web.notes.urls import note_url
from brain.channels.web.pages.changes import author_of
from brain.channels.web.pages.common import Paging, given, number, render
from brain.channels.web.visit import Visit
from brain.commands.notes import lookup
from brain.memory.picture.page import data
from brain.vault.journal import Journal
from brain.vault.names import is_note, name_of

PAGE_BACKLINKS, LATEST_CHANGES, NEIGHBOURS, MAX_HEADINGS = 15, 3, 16, 40


def show(visit: Visit) -> Response:
    home, asked = visit.home, visit.request.path_params["path"]
    home.index.refresh()
    if not (path := home.vault.visible(asked)):
        found = [each for each in lookup.linked(home, asked) if home.vault.visible(each) == each]
        if len(found) == 1:
            return RedirectResponse(note_url(found[0], given(visit, "at")))
        return visit.render("no_note.html", 404, name=name_of(asked), namesakes=found[:20])
    backlinks = lookup.linking_to(home, path)
    paging = Paging.of(visit, PAGE_BACKLINKS, len(backlinks))
    history, changes = Journal(home.store).log_of_file(path, LATEST_CHANGES, 0)
    query = urlencode({"vault": home.vault.root.name, "file": path}, quote_via=quote)
    return render(
        visit,
        "note.html",
        path=path,
        folder=posixpath.dirname(path),
        obsidian=f"obsidian://open?{query}",
        backlinks=paging.cut(backlinks),
        paging=paging,
        history=[(each.at, author_of(visit, each.author)) for each in history],
        changes=changes,
        **_content(visit, path, has_backlinks=bool(backlinks)),
    )


def _content(visit: Visit, path: str, *, has_backlinks: bool) -> dict[str, object]:
    home, renderer = visit.home, Renderer(visit.home, visit.i18n)
    if not is_note(path):
        return {"body": renderer.file(path), "is_file": True}
    note = renderer.text(path)
    pages, page = spans.pages(note, spans.body_of(note)), number(visit, "page")
    if not page and pages[1:] and (at := given(visit, "at")) and (part := spans.part(note, at)):
        page = bisect([each.start for each in pages], part.start)
    page = min(max(page, 1), len(pages))
    headings = [each for each in spans.headings(note) if each.title != name_of(path)]
    level = next((n for n in (3, 2) if sum(h.level <= n for h in headings) <= MAX_HEADINGS), 1)
    outline = [heading for heading in headings if heading.level <= level]
    sql = "SELECT 1 FROM links WHERE path = ? AND target LIKE '%.md' AND target != path LIMIT 1"
    is_linked = has_backlinks or home.index.rows(sql, path, refresh=False)
    return {
        "body": renderer.body(path, pages[page - 1]),
        "is_file": False,
        "properties": renderer.properties(path) if page == 1 else "",
        "page": page,
        "pages": len(pages),
        "outline": outline if 2 < len(outline) <= MAX_HEADINGS else [],
        "graph": Markup(data(home.index, visit.i18n, path, NEIGHBOURS)) if is_linked else "",
    }
