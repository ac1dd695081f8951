"""Delivers the outbox. A failure here never runs the model again."""

import logging
import sqlite3
import time
from collections import defaultdict
from sqlite3 import Row

from brain.channels.pace import Pace
from brain.channels.telegram.api import (
    NotSent,
    PerhapsSent,
    Refused,
    RetryAfter,
    Telegram,
    TelegramError,
)
from brain.channels.telegram.drafts import Drafts
from brain.channels.telegram.sending import parts_of, send_part
from brain.home import Home
from brain.store import retry

# Telegram cannot deduplicate, so a part that may have arrived is resent only this often.
MAX_REPEATS = 3
log = logging.getLogger(__name__)


class Delivery:
    def __init__(self, home: Home, telegram: Telegram) -> None:
        self._home, self._store, self._telegram = home, home.store, telegram
        self._bell = home.bell("outbox")
        # In this loop, so that a late draft never appears after its reply.
        self._drafts = Drafts(home, telegram)
        self._paces: dict[int, Pace] = defaultdict(Pace)

    def heard(self, chat: int) -> None:
        self._paces[chat].heard()

    async def step(self) -> None:
        """Send one part, or wait until one is due. Each chat's messages keep their order."""
        heads = self._store.rows(
            "SELECT *, min(id) FROM outbox WHERE channel = 'telegram' AND sent_at IS NULL"
            " AND due_at IS NOT NULL GROUP BY chat"
        )
        first = min(heads, key=self._due, default=None)
        if first and self._due(first) <= time.time():
            try:
                await self._deliver(first)
            except sqlite3.Error:
                raise
            except Exception as error:  # A fault of ours must not block the chat for good.
                self._postpone(first, error, give_up=True)
        else:
            await self._bell.wait(self._due(first) if first else await self._drafts.refresh())

    def _due(self, row: Row) -> float:
        return float(max(row["due_at"], self._paces[row["chat"]].next_send))

    async def _deliver(self, row: Row) -> None:
        store, pace = self._store, self._paces[row["chat"]]
        parts = parts_of(row)[row["parts_sent"] :]
        if not parts:
            store.update("outbox", row["id"], sent_at=time.time())
            return
        # Counted before the send, so that a crash during it also leaves the outcome unknown.
        store.update("outbox", row["id"], unconfirmed=row["unconfirmed"] + 1)
        pace.sent(time.time())
        try:
            message_id = await send_part(self._home, self._telegram, row, parts[0], len(parts) == 1)
        except RetryAfter as error:
            pace.pause(time.time() + error.seconds)
            store.update("outbox", row["id"], unconfirmed=row["unconfirmed"])
        except NotSent as error:
            self._postpone(row, error, unconfirmed=row["unconfirmed"])
        except PerhapsSent as error:
            self._postpone(row, error, give_up=row["unconfirmed"] >= MAX_REPEATS)
        except Refused as error:
            self._postpone(row, error, give_up=True, unconfirmed=row["unconfirmed"])
        else:
            store.update(
                "outbox",
                row["id"],
                parts_sent=row["parts_sent"] + 1,
                unconfirmed=0,
                failures=0,
                message_id=message_id,
                sent_at=time.time() if len(parts) == 1 else None,
            )

    def _postpone(self, row: Row, error: Exception, give_up: bool = False, **columns: int) -> None:
        """A message that is given up on waits for /retry and no longer holds up its chat."""
        reason = error if isinstance(error, TelegramError) else type(error).__name__
        log.warning("message %d was not delivered: %s", row["id"], reason)
        failures = row["failures"] + 1
        due_at = None if give_up else time.time() + retry.outage_delay(failures, longest=30)
        self._store.update("outbox", row["id"], failures=failures, due_at=due_at, **columns)
