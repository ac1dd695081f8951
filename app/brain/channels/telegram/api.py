"""The Bot API through aiogram, with its errors named by what the caller should do."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from http import HTTPStatus
from types import SimpleNamespace
from typing import Any

import aiohttp

from brain.capture.faults import FileFault, PermanentFailure, TransientFailure
from brain.channels.protocol import ChannelError, NotSent, PerhapsSent, Refused, RetryAfter
from brain.channels.telegram.lazy_aiogram import (
    AiohttpSession,
    Bot,
    TelegramAPIServer,
    exceptions,
    methods,
)

Json = dict[str, Any]
CONNECT_SECONDS, DOWNLOAD_SECONDS = 10, 300


class BadToken(NotSent):
    pass


class Conflict(NotSent):
    """Another program takes this bot's updates."""


class _HttpSession(AiohttpSession):
    def check_response(self, bot: Bot, method: Any, status_code: int, content: str) -> Any:
        """Leave the answer as plain JSON: one value new to aiogram would fail a whole batch."""
        # In an outage the answer is often a proxy's page, which aiogram cannot read.
        if status_code == HTTPStatus.GATEWAY_TIMEOUT:
            raise PerhapsSent("Telegram gave no answer in time.")
        if status_code >= HTTPStatus.INTERNAL_SERVER_ERROR:
            raise NotSent("Telegram has a fault of its own.")
        untyped: Any = SimpleNamespace(__returning__=Any)
        return super().check_response(bot, untyped, status_code, content)


class BotApi:
    def __init__(self, token: str, url: str) -> None:
        self._bot = Bot(token, _HttpSession(api=TelegramAPIServer.from_base(url)))

    async def call(self, method: methods.TelegramMethod[Any], seconds: float = 30) -> Any:
        """Make a call and return its result as JSON. A `ChannelError` says how it failed."""
        # A limit of its own tells a call that never left from one that got no answer.
        limits: Any = aiohttp.ClientTimeout(seconds, connect=min(CONNECT_SECONDS, seconds / 2))
        with _translated():
            return await self._bot(method, request_timeout=limits)

    async def download(self, file_id: str) -> bytes:
        content = io.BytesIO()
        try:
            file = await self.call(methods.GetFile(file_id=file_id))
            with _translated():
                await self._bot.download_file(file["file_path"], content, DOWNLOAD_SECONDS)
        except ChannelError as error:
            if "file is too big" in str(error).lower():
                raise PermanentFailure(FileFault.OVER_DOWNLOAD_LIMIT) from None
            raise TransientFailure(FileFault.CHANNEL_DOWN) from None
        return content.getvalue()

    async def close(self) -> None:
        await self._bot.session.close()


@contextmanager
def _translated() -> Iterator[None]:
    try:
        yield
    except exceptions.TelegramRetryAfter as error:
        raise RetryAfter(error.retry_after) from None
    except (exceptions.TelegramUnauthorizedError, exceptions.TelegramNotFound):
        raise BadToken("Telegram rejects the token. Check TELEGRAM_BOT_TOKEN.") from None
    except exceptions.TelegramConflictError as error:
        raise Conflict(error.message) from None
    except exceptions.TelegramEntityTooLarge:
        raise Refused("The file is too large for Telegram.") from None
    except exceptions.TelegramNetworkError as error:
        if isinstance(
            error.__cause__, aiohttp.ClientConnectorError | aiohttp.ConnectionTimeoutError
        ):
            raise NotSent("Telegram cannot be reached.") from None
        raise PerhapsSent("The connection to Telegram broke.") from None
    except exceptions.TelegramAPIError as error:
        raise Refused(error.message) from None
    except (exceptions.ClientDecodeError, aiohttp.ClientError, TimeoutError):
        raise PerhapsSent("Telegram gave no proper answer.") from None
