"""Shows a message while it is being written, printing each part of it only once."""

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
        """Take the latest draft, and yield the blocks that are now finished.

        A draft that does not continue the last one starts a new message.
        """
        from brain.channels.terminal.prose import finished_part

        if (draft := draft.strip()) != self._text:
            if not draft.startswith(self._text):
                yield from self.end()
            self._text = draft
            yield from self._show(finished_part(self.rest))

    def flush(self) -> Iterator[RenderableType]:
        """Yield all that has come so far, because something else is to be printed under it."""
        return self._show(self.rest)

    def end(self, whole: str = "") -> Iterator[RenderableType]:
        """Yield the rest of the message, given its `whole` text.

        If the message was cut off, `whole` is some other text, such as "Stopped", and is shown
        after it.
        """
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
