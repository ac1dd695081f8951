"""The pages that show the vault. Each is a function from a `Visit` to a response."""

from brain.channels.web.pages import (
    cards,
    changes,
    graph,
    health,
    note,
    proposals,
    reminders,
    search,
    status,
    timeline,
    today,
)
from brain.channels.web.visit import page

ROUTES = [
    page("/", today.show),
    page("/timeline", timeline.show),
    page("/search", search.show),
    page("/note/{path:path}", note.show),
    *(page(path, cards.show) for path in cards.KINDS),
    page("/changes", changes.show),
    page("/changes/{changeset:path}", changes.show_one),
    page("/history/{path:path}", changes.show_history),
    page("/proposals", proposals.show),
    page("/reminders", reminders.show),
    page("/status", status.show),
    page("/health", health.show),
    page("/graph", graph.show),
    page("/graph/page.{kind}", graph.asset),
]
