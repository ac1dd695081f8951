"""The Bot API through aiogram, with its errors named by what the caller should do."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from http import HTTPStatus
from pathlib import Path
from typing import Any

import aiohttp

from brain.capture.faults import FileFault, PermanentFailure, TransientFailure
from brain.channels.telegram.lazy_aiogram import models_deferred
from brain.errors import BrainError
from brain.vault.names import safe_name

with models_deferred():
    from aiogram import Bot, exceptions
    from aiogram.client.session.aiohttp import AiohttpSession
    from aiogram.client.telegram import TelegramAPIServer
    from aiogram.methods import TelegramMethod
    from aiogram.types import FSInputFile

Json = dict[str, Any]
CONNECT_SECONDS, DOWNLOAD_SECONDS = 10, 300


class TelegramError(BrainError):
    """Never holds the token, which is in every URL."""


class NotSent(TelegramError):
    """It had no effect, and may work later."""


class PerhapsSent(TelegramError):
    """The request left and no answer came."""


class RetryAfter(NotSent):
    def __init__(self, seconds: float) -> None:
        super().__init__(f"Telegram asks for a pause of {seconds} s.")
        self.seconds = seconds


class BadToken(NotSent):
    pass


class Conflict(NotSent):
    """Another program takes this bot's updates."""


class Refused(TelegramError):
    """The same request would be refused again."""


class _RawMethod(TelegramMethod[Any]):
    """Answers stay plain JSON: one value unknown to aiogram's models would fail a whole batch."""

    __returning__ = Any
    _name: str

    @property
    def __api_method__(self) -> str:  # type: ignore[override]
        return self._name


class _Session(AiohttpSession):
    def check_response(self, bot: Bot, method: Any, status_code: int, content: str) -> Any:
        """In an outage the answer is often a proxy's page, which aiogram cannot read."""
        if status_code == HTTPStatus.GATEWAY_TIMEOUT:
            raise PerhapsSent("Telegram gave no answer in time.")
        if status_code >= HTTPStatus.INTERNAL_SERVER_ERROR:
            raise NotSent("Telegram has a fault of its own.")
        return super().check_response(bot, method, status_code, content)


def upload(file: Path) -> object:
    """A file, as a parameter of a call. aiogram puts the name into a header as it is."""
    return FSInputFile(file, safe_name(file.name))


class Telegram:
    def __init__(self, token: str, url: str) -> None:
        self._bot = Bot(token, _Session(api=TelegramAPIServer.from_base(url)))

    async def call(self, name: str, *, timeout_seconds: int = 30, **parameters: object) -> Any:
        method = _RawMethod.model_validate(parameters)
        method._name = name
        # A limit of its own tells a call that never left from one that got no answer.
        limits: Any = aiohttp.ClientTimeout(
            timeout_seconds, connect=min(CONNECT_SECONDS, timeout_seconds / 2)
        )
        with _translated():
            return await self._bot(method, request_timeout=limits)

    async def download(self, file_id: str) -> bytes:
        content = io.BytesIO()
        try:
            file = await self.call("getFile", file_id=file_id)
            with _translated():
                await self._bot.download_file(file["file_path"], content, DOWNLOAD_SECONDS)
        except TelegramError as error:
            if "file is too big" in str(error).lower():
                raise PermanentFailure(FileFault.OVER_TELEGRAM_LIMIT) from None
            raise TransientFailure(FileFault.TELEGRAM_DOWN) from None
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
