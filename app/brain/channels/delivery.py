"""Delivers the outbox through one channel. A failure here never runs the model again."""

import logging
import sqlite3
from collections import defaultdict

from brain.alerts import Alerts
from brain.channels.capabilities import CAPABILITIES
from brain.channels.pace import Pace
from brain.channels.protocol import (
    Channel,
    ChannelError,
    ChatClosed,
    NotSent,
    PerhapsSent,
    Refused,
    RetryAfter,
)
from brain.locales import Translator
from brain.owners import Owners
from brain.store import Bell, Store, retry
from brain.store.facts import Fact
from brain.store.origin import Address
from brain.store.outbox import Outbox, Outgoing
from brain.store.turns import Turns
from brain.text import code, escaped
from brain.text.wikilinks import with_app_links

# A channel cannot tell a repeat, so a part that may have arrived is sent again only this often.
MAX_REPEATS = 3
MAX_DELAY_SECONDS = 30
# For each closed chat, the messages that it is to get once it is opened.
_WITHHELD = Fact[list[int]]("withheld:{}", [])

log = logging.getLogger(__name__)


class Delivery:
    def __init__(
        self,
        store: Store,
        i18n: Translator,
        alerts: Alerts,
        channel: Channel,
        site: str | None = None,
    ) -> None:
        """With `site`, the web app's public address, the names of notes become links to it."""
        self._site = site
        self._store, self._i18n, self._alerts, self._channel = store, i18n, alerts, channel
        self._clock, self._outbox = store.clock, Outbox(store)
        self._paces: dict[int, Pace] = defaultdict(lambda: Pace(CAPABILITIES[channel.name]))

    def heard(self, chat: int) -> None:
        """Take note that the user has written, so that what waited for that is sent now."""
        self._paces[chat].heard()
        withheld = _withheld(Address(self._channel.name, chat))
        if numbers := withheld.get(self._store):
            with self._store.transaction():
                self._outbox.queue_again(numbers)
                withheld.clear(self._store)

    def next_due(self) -> float | None:
        return self._due(message) if (message := self._next()) else None

    async def send_next(self) -> bool:
        """Send one part if any is due; return whether one was. Each chat keeps its order."""
        if (message := self._next()) is None or self._due(message) > self._clock.now():
            return False
        try:
            await self._send(message)
        except sqlite3.Error:
            raise
        except Exception as error:  # A fault of ours must not block the chat for good.
            log.exception("message %d cannot be sent", message.id)
            self._give_up(message, type(error).__name__)
        return True

    async def send_all(self) -> None:
        while await self.send_next():
            pass

    def _next(self) -> Outgoing | None:
        heads = self._outbox.next_in_each_chat(self._channel.name)
        return min((m for m in heads if self._channel.serves(m.chat)), key=self._due, default=None)

    def _due(self, message: Outgoing) -> float:
        return max(message.due_at, self._paces[message.chat].next_send)

    async def _send(self, message: Outgoing) -> None:
        outbox, pace = self._outbox, self._paces[message.chat]
        if self._site and not (message.folded or message.file or message.approval_id):
            message = message.model_copy(update={"text": with_app_links(message.text, self._site)})
        if (left := self._channel.count_parts(message) - message.parts_sent) <= 0:
            outbox.part_sent(message, None, is_last=True)
            return
        outbox.begin_part(message)
        pace.sent(self._clock.now())
        try:
            with self._alerts.owners.serving(message.address):  # It may add words of its own.
                message_id = await self._channel.send(message, message.parts_sent)
        except RetryAfter as error:
            outbox.part_not_sent(message)
            pace.pause(self._clock.now() + error.seconds)
        except NotSent as error:
            outbox.part_not_sent(message)
            self._postpone(message, error)
        except PerhapsSent as error:
            if message.unconfirmed < MAX_REPEATS:
                self._postpone(message, error)
            else:
                self._give_up(message, str(error))
        except ChatClosed as error:
            outbox.part_not_sent(message)
            self._withhold(message, str(error))
        except Refused as error:
            outbox.part_not_sent(message)
            self._give_up(message, str(error))
        else:
            outbox.part_sent(message, message_id, is_last=left == 1)
            self._alerts.forget(_undelivered(message))

    def _postpone(self, message: Outgoing, error: ChannelError) -> None:
        log.warning("message %d was not delivered: %s", message.id, error)
        self._outbox.postpone(message, retry.outage_delay(message.failures + 1, MAX_DELAY_SECONDS))

    def _withhold(self, message: Outgoing, reason: str) -> None:
        """Mark a message failed until its chat is opened. The admin is told once."""
        log.warning("message %d waits for its chat: %s", message.id, reason)
        text = self._i18n.gettext(
            "Messages for chat {chat} are waiting, and will be sent once I hear from it. {reason}",
            chat=message.chat,
            reason=escaped(self._i18n.translate(reason)),
        )
        withheld = _withheld(message.address)
        with self._store.transaction():
            self._outbox.mark_failed(message)
            withheld.set(self._store, [*withheld.get(self._store), message.id])
            if message.address != self._alerts.admin:
                self._alerts.tell_once(_undelivered(message), {"closed": text})

    def _give_up(self, message: Outgoing, reason: str) -> None:
        """Mark a message failed. The admin is told once, until that chat takes one again."""
        log.warning("message %d was not delivered: %s", message.id, reason)
        text = self._i18n.gettext(
            "I could not deliver a message to chat {chat}: {reason}\n/retry sends it again.",
            chat=message.chat,
            reason=code(self._i18n.translate(reason)),
        )
        with self._store.transaction():
            self._outbox.mark_failed(message)
            self._alerts.tell_once(_undelivered(message), {"failed": text})


class DeliveryLoop:
    def __init__(self, store: Store, owners: Owners, delivery: Delivery, channel: Channel) -> None:
        self._turns, self._owners = Turns(store), owners
        self._delivery, self._channel = delivery, channel
        self._listener = store.listen(Bell.DELIVERY, channel.name)

    async def step(self) -> None:
        if not await self._delivery.send_next():
            # Progress is shown from this loop, so that it never appears after its reply.
            turn = self._turns.current()
            with self._owners.serving(turn.address if turn else None):
                due = self._delivery.next_due() or await self._channel.show_progress()
            await self._listener.wait(due)


def _withheld(chat: Address) -> Fact[list[int]]:
    return _WITHHELD.of(f"{chat.channel}:{chat.chat}")


def _undelivered(message: Outgoing) -> str:
    return f"undelivered {message.channel} {message.chat}"
