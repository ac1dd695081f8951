"""Builds the parts that a reply and a progress message share."""

from brain.channels.telegram.lazy_aiogram import types
from brain.store.outbox import Buttons

# A preview would make Telegram fetch an address that outside content chose.
NO_PREVIEW = types.LinkPreviewOptions(is_disabled=True)


def keyboard(buttons: Buttons) -> types.InlineKeyboardMarkup | None:
    rows = [
        [types.InlineKeyboardButton(text=label, callback_data=command) for label, command in row]
        for row in buttons
    ]
    return types.InlineKeyboardMarkup(inline_keyboard=rows) if rows else None
