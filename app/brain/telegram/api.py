"""The Bot API through aiogram, with its errors named by what the caller should do."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import aiohttp

from brain.capture.faults import Fault, Hopeless
from brain.errors import BrainError
from brain.telegram.unbuilt import models_deferred

with models_deferred():
    from aiogram import Bot, exceptions
    from aiogram.client.session.aiohttp import AiohttpSession
    from aiogram.client.telegram import TelegramAPIServer
    from aiogram.methods import TelegramMethod
    from aiogram.types import BufferedInputFile

Json = dict[str, Any]
DOWNLOAD_SECONDS = 300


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


def upload(name: str, content: bytes) -> object:
    """A file, as a parameter of a call."""
    return BufferedInputFile(content, name)


class Telegram:
    def __init__(self, token: str, url: str) -> None:
        self._bot = Bot(token, AiohttpSession(api=TelegramAPIServer.from_base(url)))

    async def call(self, name: str, *, patience: int = 30, **parameters: object) -> Any:
        method = _RawMethod.model_validate(parameters)
        method._name = name
        with _translated():
            return await self._bot(method, request_timeout=patience)

    async def download(self, file_id: str) -> bytes:
        try:
            file = await self.call("getFile", file_id=file_id)
        except Refused as error:
            if "file is too big" in str(error).lower():
                raise Hopeless(Fault.OVER_TELEGRAM_LIMIT) from None
            raise
        with _translated():
            content = await self._bot.download_file(file["file_path"], timeout=DOWNLOAD_SECONDS)
        assert content is not None
        return content.read()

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
    except exceptions.TelegramServerError:
        raise NotSent("Telegram has a fault of its own.") from None
    except exceptions.TelegramEntityTooLarge:
        raise Refused("The file is too large for Telegram.") from None
    except exceptions.TelegramNetworkError as error:
        if isinstance(error.__cause__, aiohttp.ClientConnectorError):
            raise NotSent("Telegram cannot be reached.") from None
        raise PerhapsSent("The connection to Telegram broke.") from None
    except exceptions.TelegramAPIError as error:
        raise Refused(error.message) from None
    except (exceptions.ClientDecodeError, aiohttp.ClientError, TimeoutError):
        raise PerhapsSent("Telegram gave no proper answer.") from None
