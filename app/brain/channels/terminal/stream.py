"""A message that is shown as it is written, each part of it once."""

from collections.abc import Iterator

from rich.console import RenderableType

from brain.channels.terminal import screen


class Stream:
    def __init__(self) -> None:
        self._text = ""  # As much of the message as has come.
        self._shown = ""  # Its start, which has been printed for good.

    @property
    def rest(self) -> str:
        return self._text[len(self._shown) :]

    def grow(self, draft: str) -> Iterator[RenderableType]:
        """The blocks that are now finished. A draft that does not go on is a new message."""
        from brain.channels.terminal.prose import finished_part

        if (draft := draft.strip()) != self._text:
            if not draft.startswith(self._text):
                yield from self.end()
            self._text = draft
            yield from self._show(finished_part(self.rest))

    def flush(self) -> Iterator[RenderableType]:
        """All that has come, since something else is to be printed under it."""
        return self._show(self.rest)

    def end(self, whole: str = "") -> Iterator[RenderableType]:
        """What is left of it. If it was cut off, `whole` is other words, such as "Stopped"."""
        if not (whole := whole.strip()).startswith(self._text):
            yield from self.flush()
            self._shown = ""
        self._text = whole
        yield from self.flush()
        self._text = self._shown = ""

    def _show(self, part: str) -> Iterator[RenderableType]:
        self._shown += part
        if part.strip():
            yield from ["", screen.markdown(part)]
