"""Gives text in place of an image or a PDF to a model that cannot read those."""

import asyncio
from pathlib import Path

from brain.agent.claude.hooks import Json, PreToolUse
from brain.agent.models import ollama
from brain.agent.models.choice import ModelChoice
from brain.agent.models.providers import Model, route_of
from brain.errors import BrainError
from brain.locales import Translator
from brain.readers.faults import PermanentFailure
from brain.readers.files import FileReader
from brain.settings import Settings
from brain.store import Store
from brain.store.outbox import Outbox
from brain.store.turns import Turn
from brain.text import code

IMAGES = (".png", ".jpg", ".jpeg", ".gif", ".webp")


class MediaFallback:
    def __init__(self, settings: Settings, store: Store, i18n: Translator) -> None:
        self._settings, self._store, self._i18n = settings, store, i18n

    async def for_call(self, turn: Turn, call: PreToolUse) -> Json:
        """Return what to add to the gate's "allow", so that a Read gets what the model can take."""
        if call.tool_name != "Read":
            return {}
        file = self._settings.vault_path / call.tool_input["file_path"].strip()
        model = ModelChoice(self._settings, self._store).model
        names = {"model": code(str(model)), "file": code(file.name)}
        if file.suffix.lower() == ".pdf" and not model.traits.reads_pdfs:
            text = await self._text_of(file)
            notice = self._i18n.gettext(
                "{model} cannot read a PDF, so it gets only the text of {file}.", **names
            )
        elif file.suffix.lower() in IMAGES and not await self._sees(model):
            text = "This is an image, which you cannot see. Go by its caption, and do not guess."
            notice = self._i18n.gettext(
                "{model} cannot see images, so it gets only the words sent with {file}.", **names
            )
        else:
            return {}
        # Emptied at each start of Claude Code.
        folder = self._settings.handover_dir / turn.session
        substitute = folder / f"substitute-{turn.id}-{len(list(folder.glob('substitute-*')))}.txt"
        substitute.touch(mode=0o640)
        substitute.write_text(text, encoding="utf-8")
        Outbox(self._store).send(turn.address, notice)
        kept = {
            name: call.tool_input[name] for name in ("offset", "limit") if name in call.tool_input
        }
        return {"updatedInput": kept | {"file_path": str(substitute)}}

    async def _text_of(self, file: Path) -> str:
        # Elsewhere the agent could swap the file for a link to something that only we may read.
        if not (await asyncio.to_thread(file.resolve)).is_relative_to(self._settings.vault_path):
            return "This is a PDF, which you cannot read. Run pdftotext on it."
        try:
            return await FileReader(self._settings.tz, "off").markdown_of(file)
        except (PermanentFailure, BrainError):
            return "No text could be taken from this PDF. It may be a scan, locked or damaged."

    async def _sees(self, model: Model) -> bool:
        if model.provider == "ollama":
            return await ollama.sees_images(route_of(self._settings, model))
        return model.name.startswith(model.traits.image_models)
