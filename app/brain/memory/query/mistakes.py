"""Adds to SQLite's error messages what it takes to mend the statement."""

import re

from brain.memory.query.statement import names
from brain.memory.query.views import VIEWS, Views

ONLY_SELECT = f"Only one SELECT is allowed, over these views: {', '.join(VIEWS)}."
TOO_LARGE = "The query needs too much memory. Ask for less, or join on `path`."
_OURS = "matches(text,words), note_matches(path,words), extract(text,regex), number(text), REGEXP"
# SQLite may quote a whole value.
_ERROR_MAX_CHARS = 300


def explained(error: str, views: Views, sql: str) -> str:
    error = error[:_ERROR_MAX_CHARS]
    if error.startswith(("no such column", "no such table")):
        named = [view for view in VIEWS if names(sql, view) and error.startswith("no such column")]
        listed = "; ".join(f"{view}({', '.join(views.columns(view))})" for view in named or VIEWS)
        return (
            f"{error}. There are: {listed}. Any other property is a row of `properties`:"
            " JOIN properties p ON p.path = notes.path AND p.key = 'name'. Text takes 'quotes'."
        )
    if re.search("authoriz|prohibited|one statement|cannot modify|readonly|is a view", error):
        return ONLY_SELECT
    if re.search("^no such function|^wrong number of arg|MATCH|syntax error", error):
        return f"{error}. This is SQLite, with {_OURS}. A week ago is date('now', '-7 days')."
    return TOO_LARGE if "too big" in error else f"{error}."
