"""Calls the Bot API through aiogram, and names its errors by what the caller should do."""

import asyncio
import io
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from http import HTTPStatus
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import aiohttp

from brain import http_client
from brain.channels.protocol import (
    BadToken,
    ChannelError,
    NotSent,
    PerhapsSent,
    Refused,
    RetryAfter,
)
from brain.channels.telegram.lazy_aiogram import (
    AiohttpSession,
    Bot,
    TelegramAPIServer,
    exceptions,
    methods,
)
from brain.errors import Translatable
from brain.readers.faults import FileFault, PermanentFailure, TransientFailure

CONNECT_SECONDS, DOWNLOAD_SECONDS = 10, 300
# A self-hosted server takes files of 2 GB, and a file passes through memory.
MAX_LOCAL_BYTES = 200 * 2**20


class Conflict(NotSent):
    """Another program takes this bot's updates."""


class _HttpSession(AiohttpSession):
    async def create_session(self) -> aiohttp.ClientSession:
        """Use aiohttp's own support for a proxy. aiogram's needs a further package."""
        if self._session is None or self._session.closed:
            connector = self._connector_type(**self._connector_init)
            proxy = http_client.own_proxy(self.api.base)
            self._session = aiohttp.ClientSession(connector=connector, proxy=proxy)
        return self._session

    def check_response(self, bot: Bot, method: Any, status_code: int, content: str) -> Any:
        """Leave the answer as plain JSON: one value new to aiogram would fail a whole batch."""
        # In an outage the answer is often a proxy's page, which aiogram cannot read.
        if status_code == HTTPStatus.GATEWAY_TIMEOUT:
            raise PerhapsSent(Translatable("Telegram gave no answer in time."))
        if status_code >= HTTPStatus.INTERNAL_SERVER_ERROR:
            raise NotSent(Translatable("Telegram has a fault of its own."))
        untyped: Any = SimpleNamespace(__returning__=Any)
        return super().check_response(bot, untyped, status_code, content)


class BotApi:
    def __init__(self, token: str, url: str, files_dir: Path | None = None) -> None:
        """`files_dir` is where a self-hosted server keeps its files, which it does not serve."""
        self._files_dir, self._is_self_hosted = files_dir, url != "https://api.telegram.org"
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
            path = (await self.call(methods.GetFile(file_id=file_id)))["file_path"]
            if self._files_dir or path.startswith("/"):
                return await asyncio.to_thread(self._read, path)
            with _translated():
                try:
                    await self._bot.download_file(path, content, DOWNLOAD_SECONDS)
                except aiohttp.ClientResponseError as error:
                    if error.status == HTTPStatus.NOT_FOUND and self._is_self_hosted:
                        raise TransientFailure(FileFault.BOT_API_FOLDER) from None
                    raise
        except ChannelError as error:
            if "file is too big" in str(error).lower():
                raise PermanentFailure(FileFault.OVER_DOWNLOAD_LIMIT) from None
            raise TransientFailure(FileFault.CHANNEL_DOWN) from None
        return content.getvalue()

    def _read(self, path: str) -> bytes:
        """Read a file that a self-hosted server has saved, and nothing outside its folder."""
        if self._files_dir:
            folder, token = self._files_dir.resolve(), self._bot.token
            # It has a folder for each token. In a container, the path up to there is not ours.
            file = (folder / token / path.rpartition(f"/{token}/")[2]).resolve()
            with suppress(OSError):  # Its text holds the token.
                if file.is_relative_to(folder) and file.is_file():
                    if file.stat().st_size > MAX_LOCAL_BYTES:
                        raise PermanentFailure(FileFault.TOO_COSTLY)
                    return file.read_bytes()
        raise TransientFailure(FileFault.BOT_API_FOLDER)

    async def close(self) -> None:
        await self._bot.session.close()


@contextmanager
def _translated() -> Iterator[None]:
    try:
        yield
    except exceptions.TelegramRetryAfter as error:
        raise RetryAfter(error.retry_after) from None
    except (exceptions.TelegramUnauthorizedError, exceptions.TelegramNotFound):
        raise BadToken(
            Translatable("Telegram rejects the token. Check TELEGRAM_BOT_TOKEN.")
        ) from None
    except exceptions.TelegramConflictError as error:
        raise Conflict(error.message) from None
    except exceptions.TelegramEntityTooLarge:
        raise Refused(Translatable("The file is too large for Telegram.")) from None
    except exceptions.TelegramNetworkError as error:
        if isinstance(
            error.__cause__, aiohttp.ClientConnectorError | aiohttp.ConnectionTimeoutError
        ):
            raise NotSent(Translatable("Telegram cannot be reached.")) from None
        raise PerhapsSent(Translatable("The connection to Telegram broke.")) from None
    except exceptions.TelegramAPIError as error:
        raise Refused(error.message) from None
    except (exceptions.ClientDecodeError, aiohttp.ClientError, TimeoutError):
        raise PerhapsSent(Translatable("Telegram gave no proper answer.")) from None
