"""Turns a message that is neither text nor a file into Markdown that suits any language."""

import re
from collections.abc import Callable

from brain.channels.routing import Json
from brain.channels.telegram.entities import to_markdown
from brain.text import link, one_line

_VCARD_LINE = re.compile(
    r"^(?:\w+\.)?(?:TEL|EMAIL|ORG|TITLE|URL|ADR|BDAY|NOTE)\b[^:\n]*:(.+)", re.MULTILINE
)


def display_name(who: Json) -> str:
    """Return the name of a user, a chat or a contact."""
    name = " ".join(who[part] for part in ("title", "first_name", "last_name") if who.get(part))
    return one_line(f"{name} (@{who['username']})" if who.get("username") else name)


def map_link(location: Json) -> str:
    north, east = location["latitude"], location["longitude"]
    return link(f"{north}, {east}", f"https://www.openstreetmap.org/?mlat={north}&mlon={east}")


def _venue(venue: Json) -> str:
    return _lines(f"**{venue['title']}**", venue.get("address"), map_link(venue["location"]))


def _contact(contact: Json) -> str:
    card = (
        one_line(value.replace(";", " ")) for value in _VCARD_LINE.findall(contact.get("vcard", ""))
    )
    details = dict.fromkeys([contact["phone_number"], *card])
    return _lines(f"**{display_name(contact)}**", *(f"- {detail}" for detail in details if detail))


def _poll(poll: Json) -> str:
    right = poll.get("correct_option_ids", [])
    options = (
        f"- {_field(option, 'text')}"
        + (f" ({option['voter_count']})" if poll.get("total_voter_count") else "")
        + (" ✓" if number in right else "")
        for number, option in enumerate(poll["options"])
    )
    notes = (f"\n{_field(poll, part)}" for part in ("description", "explanation") if part in poll)
    return _lines(_field(poll, "question"), *options, *notes)


def _checklist(checklist: Json) -> str:
    tasks = (
        f"- [{'x' if task.get('completion_date') else ' '}] {one_line(_field(task, 'text'))}"
        for task in checklist["tasks"]
    )
    return _lines(_field(checklist, "title"), *tasks)


def _sticker(sticker: Json) -> str:
    return " ".join(filter(None, [sticker.get("emoji", "🖼"), sticker.get("set_name")]))


def _story(story: Json) -> str:
    name, user = display_name(story["chat"]), story["chat"].get("username")
    return link(name, f"https://t.me/{user}/s/{story['id']}") if user else name


def _offer(offer: Json) -> str:
    return _lines(f"**{offer['title']}**", offer.get("description"))


def _field(card: Json, name: str) -> str:
    return to_markdown(card[name], card.get(f"{name}_entities", []))


def _lines(*lines: str | None) -> str:
    return "\n".join(filter(None, lines))


# A venue also sets `location`, so it comes first.
RENDERERS: dict[str, Callable[[Json], str]] = {
    "venue": _venue,
    "location": map_link,
    "contact": _contact,
    "poll": _poll,
    "checklist": _checklist,
    "sticker": _sticker,
    "dice": lambda dice: f"{dice['emoji']} {dice['value']}",
    "story": _story,
    "game": _offer,
    "invoice": _offer,
}
