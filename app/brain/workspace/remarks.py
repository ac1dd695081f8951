"""Words what a reader of a search must know besides its hits: what was sought, and what is left."""

from collections.abc import Callable, Iterator

from brain.locales import Translator
from brain.memory.decay import Tier
from brain.memory.search.search import Results
from brain.workspace.search import Found

# A tier's own name, such as "active" or "archive", would be taken for the note's status.
USE: dict[str, str] = {Tier.COLD: "not used lately", Tier.ARCHIVE: "long unused"}


def caveats(i18n: Translator, found: Found, quote: Callable[[str], str] = str) -> Iterator[str]:
    """Yield each way in which the search differed from what was asked."""
    for typed, sought in found.notes.corrections:
        yield i18n.gettext(
            "No note has {typed}, so I searched for {sought}.",
            typed=quote(typed),
            sought=", ".join(map(quote, sought)),
        )
    for text in found.notes.not_filters:
        yield i18n.gettext(
            "{words} is no filter in this vault, so I searched for its words.", words=quote(text)
        )
    if found.notes.is_period_empty and found.notes.hits:
        yield i18n.gettext("Nothing from those days matches, so these are from any day.")
    waiting, failed = found.notes.files
    if waiting:
        yield i18n.gettext("Files not read yet, and so found only by name: {count}.", count=waiting)
    if failed and not found.hits:
        yield i18n.gettext("Files that could not be read whole: {count}.", count=failed)
    if not found.is_whole:
        yield i18n.gettext("Part of the workspace could not be searched.")


def counts(i18n: Translator, found: Found) -> Iterator[str]:
    """Yield how many hits there are, if the page does not hold them all."""
    notes = found.notes
    if len(notes.hits) < notes.total:
        yield _shown(i18n, notes)
    if found.code and len(found.code) < found.code_files:
        yield i18n.gettext(
            "{count} of {total} workspace files.", count=len(found.code), total=found.code_files
        )


def _shown(i18n: Translator, notes: Results) -> str:
    count, total = len(notes.hits), notes.total
    if notes.offset and count:
        first, last = notes.offset + 1, notes.offset + count
        text = i18n.gettext(
            "Hits {first} to {last} of {total}.", first=first, last=last, total=total
        )
    else:
        text = i18n.gettext("{count} of {total} hits.", count=count, total=total)
    if not 0 < notes.exact < total:
        return text
    return text + " " + i18n.gettext("Exact matches: {count}.", count=notes.exact)
