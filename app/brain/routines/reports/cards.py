"""Finds the cards of people and of projects, whichever way a vault marks them."""

import json

from brain.memory.conventions.card_types import Conventions
from brain.memory.conventions.kinds import CardKind
from brain.memory.conventions.survey import is_archived
from brain.memory.index import views
from brain.memory.index.columns import AMONG
from brain.memory.index.database import Index
from brain.memory.matching.notes import FINISHED

PEOPLE, PROJECTS = CardKind.CONTACT, CardKind.PROJECT
_AT_REST = (
    *FINISHED,
    *("paused", "on hold", "on-hold", "someday", "idea"),
    *("complete", "completed", "finished", "closed", "canceled", "abandoned"),
    *("готово", "завершён", "завершен", "архив", "пауза", "bitti", "tamamlandı", "tugagan"),
)


def cards_of(index: Index, kind: CardKind) -> list[views.Note]:
    paths = json.dumps(sorted(Conventions(index).cards(kind)))
    return views.notes(index, f"path {AMONG}", paths, refresh=False)


def is_active(card: views.Note) -> bool:
    return card.status not in _AT_REST and not is_archived(card.path)
