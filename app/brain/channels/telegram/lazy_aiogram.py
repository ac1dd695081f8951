"""Imports aiogram and builds only the models that we send.

On import aiogram builds all its hundreds of models, which are most of its memory and start-up
time. We stop that by patching pydantic for a moment. Neither library supports this, so
`pyproject.toml` pins both, and a test guards it. To use another model, add it to `_USED`.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from pydantic import BaseModel


@contextmanager
def _models_deferred() -> Iterator[None]:
    rebuild, config = vars(BaseModel)["model_rebuild"], BaseModel.model_config
    BaseModel.model_rebuild = classmethod(lambda *_, **__: None)  # type: ignore[assignment]
    BaseModel.model_config = config | {"defer_build": True}
    try:
        yield
    finally:
        BaseModel.model_rebuild, BaseModel.model_config = rebuild, config  # type: ignore[method-assign]


with _models_deferred():
    from aiogram import Bot, exceptions, methods, types
    from aiogram.client.default import Default
    from aiogram.client.session.aiohttp import AiohttpSession
    from aiogram.client.telegram import TelegramAPIServer

__all__ = ["AiohttpSession", "Bot", "TelegramAPIServer", "exceptions", "methods", "types"]

_USED: tuple[type[BaseModel], ...] = (
    *(methods.GetUpdates, methods.GetFile, methods.SetMyCommands, methods.SetMessageReaction),
    *(methods.SendMessage, methods.SendPhoto, methods.SendDocument, methods.SendMessageDraft),
    *(methods.SendChatAction, methods.AnswerCallbackQuery, methods.EditMessageReplyMarkup),
    *(methods.EditMessageText, methods.DeleteMessage, methods.GetMe),
    *(types.MessageEntity, types.InlineKeyboardButton, types.InlineKeyboardMarkup),
    *(types.ReplyParameters, types.LinkPreviewOptions, types.BotCommand, types.ReactionTypeEmoji),
)
for _model in _USED:
    _model.model_rebuild(_types_namespace=vars(types) | {"Default": Default})
