"""The input box of `brain chat`: its keys and history, and the printing above it."""

import sys
from collections.abc import Callable
from contextlib import suppress

from prompt_toolkit import ANSI, PromptSession
from prompt_toolkit.application import run_in_terminal
from prompt_toolkit.buffer import Buffer
from prompt_toolkit.history import FileHistory
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.layout import Dimension
from rich.console import RenderableType

from brain.channels.terminal import screen
from brain.channels.terminal.completion import Completions
from brain.channels.terminal.view import BOX_LINES
from brain.home import Home
from brain.text import encodable


class InputBox:
    def __init__(
        self, home: Home, on_enter: Callable[[str], None], on_interrupt: Callable[[], None]
    ) -> None:
        self._on_enter, self._on_interrupt, self._prompt = on_enter, on_interrupt, ANSI("› ")
        self._session: PromptSession[None] = PromptSession(
            lambda: self._prompt,
            multiline=True,
            prompt_continuation="  ",
            history=FileHistory(home.settings.runtime_dir / "history"),
            completer=Completions(home),
            complete_while_typing=False,
            key_bindings=self._keys(),
            erase_when_done=True,
        )
        self._buffer = self._session.default_buffer
        self._buffer.accept_handler = self._accept
        self._session.layout.current_window.height = self._height

    async def read(self) -> None:
        """Take keys until Ctrl-D."""
        with suppress(EOFError):
            await self._session.prompt_async(handle_sigint=False)

    def set_header(self, text: str) -> None:
        """Redraw the lines that stay just above the box."""
        if (prompt := f"{text}› ") != self._prompt.value:
            self._prompt = ANSI(prompt)
            self._session.app.invalidate()

    async def print(self, *parts: RenderableType) -> None:
        def write() -> None:
            sys.stdout.buffer.write(text.encode(sys.stdout.encoding, "replace"))
            sys.stdout.buffer.flush()

        if parts:
            text = screen.ansi(*parts)
            await run_in_terminal(write)

    def ring(self) -> None:
        self._session.output.bell()

    def clear(self) -> bool:
        """Move what is typed to the history; return whether there was any."""
        if has_text := bool(self._buffer.text):
            self._replace_invalid_bytes()
            self._buffer.reset(append_to_history=True)
        return has_text

    def _height(self) -> Dimension:
        """Keep the box low, so that a long paste scrolls inside it."""
        lines = max(min(BOX_LINES, self._session.output.get_size().rows - 3), 1)
        return Dimension(min=lines if self._buffer.complete_state else 1, max=lines)

    def _accept(self, buffer: Buffer) -> bool:
        self._replace_invalid_bytes()
        if text := buffer.text.strip():
            self._on_enter(text)
        return False

    def _replace_invalid_bytes(self) -> None:
        """Replace each byte that is not text, which could not be written to the history."""
        self._buffer.text = encodable(self._buffer.text)

    def _keys(self) -> KeyBindings:
        keys = KeyBindings()

        @keys.add("enter")
        def send(event: KeyPressEvent) -> None:
            if event.current_buffer.document.text_before_cursor.endswith("\\"):
                event.current_buffer.delete_before_cursor()
                new_line(event)
            else:
                event.current_buffer.validate_and_handle()

        @keys.add("escape", "enter")
        @keys.add("c-j")
        def new_line(event: KeyPressEvent) -> None:
            event.current_buffer.insert_text("\n")

        keys.add("c-c")(lambda _: self._on_interrupt())
        return keys
