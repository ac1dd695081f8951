"""`brain chat`: an input box under the conversation. It stays open while a turn runs."""

import asyncio
import os
import re
import signal
import time
from collections.abc import Callable
from contextlib import suppress

from rich.console import RenderableType
from rich.text import Text

from brain import commands
from brain.agent.chat.pause import PAUSE
from brain.agent.prompts import conversations, mentions
from brain.channels.terminal import files, login, screen
from brain.channels.terminal.box import InputBox
from brain.channels.terminal.channel import Incoming
from brain.channels.terminal.completion import check_command
from brain.channels.terminal.connection import Connection
from brain.channels.terminal.view import View
from brain.errors import BrainError
from brain.home import Home
from brain.store import Bell
from brain.store.entries import Entries
from brain.store.outbox import Button
from brain.workspace.folders import Workspace

# How often to look for messages to closed terminals, such as reminders. No bell rings for those.
POLL_SECONDS = 1
# An early Ctrl-C stops a turn that begins within this time, which lets the units start first.
STOP_SECONDS = 20
YES_AND_NO = {"y": 1, "yes": 1, "n": 2, "no": 2}


class TerminalChat:
    def __init__(self, home: Home, connection: Connection, keep_served: Callable[[], None]) -> None:
        self._home, self._i18n, self._connection = home, home.i18n, connection
        channel, self._delivery = connection.open_channel(self._show_message, adopts=True)
        self._keep_served, self._view = keep_served, View(home, connection, channel.serves)
        self._typed: asyncio.Queue[tuple[str, Incoming | None]] = asyncio.Queue()
        self._has_files = asyncio.Event()
        self._stop_until = 0.0  # Set when Ctrl-C is pressed before the turn has begun.
        self._box = InputBox(home, self._accept, self._interrupt)

    async def run(self, resume: str | None) -> None:
        await self._box.print(*self._greeting())
        if resume:
            await self._command(f"/resume {resume}")
        work = (self._read(), self._send(), self._watch(), self._fetch())
        tasks = [asyncio.create_task(each) for each in work]
        loop = asyncio.get_running_loop()

        def leave(*_: object) -> None:
            """Stop reading. A hang-up can also come after the loop has ended."""
            if not loop.is_closed():
                loop.call_soon_threadsafe(tasks[0].cancel)

        for number in (signal.SIGHUP, signal.SIGTERM):
            signal.signal(number, leave)
        done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        for task in tasks:
            task.cancel()
        await asyncio.wait(tasks)
        for task in done:
            if not task.cancelled():
                task.result()

    async def _read(self) -> None:
        await self._box.read()
        # What was typed just before leaving is sent all the same.
        await self._typed.join()

    async def _watch(self) -> None:
        while True:
            if not self._connection.is_served:
                self._keep_served()
            await self._delivery.send_all()
            await self._redraw(self._view.progress())
            if self._view.turn and time.monotonic() < self._stop_until:
                self._stop()
            await self._connection.listener.wait(self._home.clock.now() + POLL_SECONDS)

    async def _show_message(self, message: Incoming) -> None:
        if message.to != self._connection.address and not self._view.is_answer_due:
            self._box.ring()  # A reminder, say, for somebody who is in another window.
        await self._redraw(await self._view.message(message))

    async def _redraw(self, finished: list[RenderableType]) -> None:
        """Print what is finished, and bring the live part above the input box up to date."""
        self._box.set_header(self._view.live() + screen.ansi(self._status()))
        await self._box.print(*finished)

    async def _send(self) -> None:
        while True:
            text, question = await self._typed.get()
            if text.lower() in ("/exit", "/quit"):
                return
            try:
                await self._handle_input(text, question)
            except BrainError as error:
                await self._box.print(screen.plain(self._i18n.translate(error), "red"))
            self._typed.task_done()
            self._home.store.ring(Bell.DELIVERY, self._connection.address.reader)

    async def _handle_input(self, text: str, question: Incoming | None) -> None:
        """Act on what was typed: an answer, a button's number, a command or a message."""
        i18n, view = self._i18n, self._view
        name, _, argument = text.partition(" ")
        with suppress(OSError):  # The terminal may have just been closed.
            await self._box.print(*view.echo(text))
        view.is_answer_due = True
        if question and (number := _choice(question, text)) is not None:
            await self._press(question.numbered().get(number))
        elif re.fullmatch(r"/\d{1,4}", text):
            await self._press(
                (question.numbered() if question else view.buttons).get(int(text[1:]))
            )
        elif text == "/login" and login.is_offered(self._home):
            await login.run()
        elif name == "/show" and re.fullmatch(r"\d*", argument.strip()):
            await self._box.print(*view.unfold(argument.strip()))
        elif text == "/think":
            thoughts = await view.thinking() or i18n.gettext("The last turn shows no thinking.")
            await self._box.print(screen.output(thoughts))
        elif not await self._command(text):
            text = await self._say(text)
            if question and not question.takes_words:
                note = i18n.gettext("Sent. My question still needs a number, y or n.")
                await self._box.print(screen.plain(note, "dim"))
            for path, inside in mentions.mentioned(self._home.settings, text):
                if not inside:
                    raise BrainError(
                        i18n.gettext(
                            "{path} is outside the workspace, so it is not included.", path=path
                        )
                    )

    async def _say(self, text: str) -> str:
        """Send a message, with any files that were dropped into it; return its own words."""
        settings = self._home.settings
        words, paths = files.dropped(text, [settings.vault_path, *Workspace(settings).folders])
        check_command(self._home, words)
        await asyncio.to_thread(self._connection.say, words, paths=paths)
        if paths:
            names = ", ".join(path.name for path in paths)
            await self._box.print(
                screen.plain(self._i18n.gettext("Attached: {names}", names=names), "dim")
            )
            self._has_files.set()
        return words

    async def _fetch(self) -> None:
        """Fetch beside the typing. What is left when the chat closes, `brain-jobs` finishes."""
        while await self._has_files.wait():
            self._has_files.clear()
            await files.fetch(self._home)

    async def _command(self, text: str, pressed_in: Incoming | None = None) -> bool:
        name, _, argument = text.partition(" ")
        if name == "/resume" and argument and commands.parse(text):
            with self._home.owners.serving(None):
                wanted = conversations.find(self._home.store, argument.strip())
            await self._box.print(*self._view.replay(wanted.id))
        elif name in ("/add-dir", "/add_dir") and argument and not pressed_in:
            text = f"{name} {_full_path(argument.strip())}"
        to = pressed_in and pressed_in.to
        return await asyncio.to_thread(self._connection.command, text, to) is not None

    async def _press(self, choice: tuple[Incoming, Button] | None) -> None:
        if not choice:
            raise BrainError(self._i18n.gettext("There is no such choice."))
        message, button = choice
        await self._command(f"/{button.command}", message)

    def _accept(self, text: str) -> None:
        self._stop_until = 0
        # Bound now to the question on the screen, so that it cannot answer a later one.
        self._typed.put_nowait((text, self._view.question))

    def _interrupt(self) -> None:
        if self._view.turn:
            self._stop()
        elif not self._box.clear():
            self._stop_until = time.monotonic() + STOP_SECONDS

    def _stop(self) -> None:
        assert self._view.turn
        self._stop_until = 0
        self._connection.command(f"/stop {self._view.turn.id}")

    def _greeting(self) -> list[RenderableType]:
        i18n, settings = self._i18n, self._home.settings
        lines = [i18n.gettext("Vault: {path}", path=settings.vault_path)]
        lines += [i18n.gettext("Workspace: {path}", path=f) for f in Workspace(settings).folders]
        lines.append(i18n.gettext("/help lists the commands. Ctrl-D leaves."))
        return [screen.plain("Second Brain", "bold"), screen.plain("\n".join(lines), "dim")]

    def _status(self) -> Text:
        i18n, store = self._i18n, self._home.store
        if self._view.question:
            state = i18n.gettext("answer with a number")
        elif self._view.turn:
            state = i18n.gettext("working; Ctrl-C stops")
            if (seconds := int(self._home.clock.now() - self._view.turn.opened_at)) >= 3:
                state += f" · {seconds // 60}:{seconds % 60:02}"
        elif login.is_needed(self._home):
            state = i18n.gettext("not signed in; send /login")
        elif not self._connection.is_served:
            state = i18n.gettext("the session is not up; messages are saved")
        elif PAUSE.get(store) or self._connection.address in {
            e.address for e in Entries(store).unfiled()
        }:
            state = i18n.gettext("waiting; see /status")
        else:
            state = i18n.gettext("ready")
        # A rule across the screen would wrap, and be left behind, when the window is narrowed.
        return screen.plain(f"{self._home.models.name} · {state} ───", "dim")


def _full_path(path: str) -> str:
    return os.path.abspath(os.path.expanduser(path))


def _choice(question: Incoming, text: str) -> int | None:
    """Return the number of the button that the text names. For an approval, y and n work too."""
    labels = [button.label.casefold() for button in question.buttons]
    names = {name: n for n, label in enumerate(labels, 1) for name in (str(n), label)}
    if question.takes_words:
        return names.get(text.casefold())
    return int(text) if re.fullmatch(r"\d", text) else (YES_AND_NO | names).get(text.casefold())
