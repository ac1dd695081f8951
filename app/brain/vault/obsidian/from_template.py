"""Joins what was written for a new note with the template that such notes start from."""

from brain.vault.errors import InvalidFrontmatter
from brain.vault.markdown import frontmatter, obsidian_yaml, parse
from brain.vault.names import fold


def joined(template: str, note: str) -> str:
    """Return the filled template with the note's properties, and its text under like headings.

    The note's value replaces the template's, but a list gets the items of both.
    """
    template = template.replace("\r\n", "\n").lstrip()
    written, usual = frontmatter.properties(note), frontmatter.readable_properties(template)
    for name, value in written.items():
        if value is not None and isinstance(items := usual.get(name), list):
            given = value if isinstance(value, list) else [value]
            written[name] = [*(item for item in items if item not in [*given, None]), *given]
    head = ""
    if usual:
        head = f"---\n{frontmatter.split(template)[0]}---\n"
    changes = {name: value for name, value in written.items() if value is not None}
    try:
        head = frontmatter.with_properties(head, changes)
    except InvalidFrontmatter:
        head = f"---\n{obsidian_yaml.dump(usual | changes)}---\n"
    return head + _body(frontmatter.split(template)[1], frontmatter.split(note)[1])


def _body(template: str, note: str) -> str:
    (title, sections), (own_title, own) = _sections(template), _sections(note)
    parts = [own_title or title]
    for heading, text in sections:
        place = next((n for n, each in enumerate(own) if fold(each[0]) == fold(heading)), None)
        added = "" if place is None else own.pop(place)[1]
        parts += [heading, "" if text in added else text, added]
    parts += (part for section in own for part in section)
    return "\n\n".join(filter(None, parts)) + "\n"


def _sections(body: str) -> tuple[str, list[tuple[str, str]]]:
    """Return the title's line, and each heading's line with its text. The first has no heading."""
    headings, title, start = parse.headings(body, parse.prose(body)), "", 0
    if headings and headings[0].level == 1 and not body[: headings[0].start].strip():
        title, start = body[: headings[0].end].strip(), headings.pop(0).end
    lines = ["", *(body[each.start : each.end].strip() for each in headings)]
    starts, ends = [start, *(h.end for h in headings)], [*(h.start for h in headings), len(body)]
    texts = (
        body[start:end].strip("\r\n").rstrip() for start, end in zip(starts, ends, strict=True)
    )
    return title, list(zip(lines, texts, strict=True))
