"""Text in place of an image or a PDF, for a model that cannot read those."""

import asyncio
from pathlib import Path
from typing import Any

from brain.agent.models.choice import ModelChoice
from brain.agent.models.providers import Model, route
from brain.capture.faults import PermanentFailure
from brain.capture.readers import process
from brain.errors import BrainError
from brain.home import Home
from brain.store import outbox
from brain.store.turns import Turn
from brain.text import code

IMAGES = (".png", ".jpg", ".jpeg", ".gif", ".webp")
Json = dict[str, Any]


async def for_call(home: Home, turn: Turn, tool: str, arguments: Json) -> Json:
    """What to add to the gate's "allow", so that a Read gets something that the model can take."""
    if tool != "Read":
        return {}
    file, i18n = home.vault.root / arguments["file_path"].strip(), home.i18n
    model = ModelChoice(home).model
    if file.suffix.lower() == ".pdf" and not model.traits.reads_pdfs:
        text = await _text_of(home, file)
        notice = i18n.gettext(
            "{model} cannot read a PDF, so it gets only the text of {file}.",
            model=code(str(model)),
            file=code(file.name),
        )
    elif file.suffix.lower() in IMAGES and not await _sees(home, model):
        text = "This is an image, which you cannot see. Go by its caption, and do not guess."
        notice = i18n.gettext(
            "{model} cannot see images, so it gets only the words sent with {file}.",
            model=code(str(model)),
            file=code(file.name),
        )
    else:
        return {}
    # Emptied at each start of Claude Code.
    folder = home.settings.handover_dir / home.store.get("turns", turn.id)["session"]
    stand_in = folder / f"stand-in-{turn.id}-{len(list(folder.glob('stand-in-*')))}.txt"
    stand_in.touch(mode=0o640)
    stand_in.write_text(text, encoding="utf-8")
    outbox.send(home.store, turn.origin, notice)
    kept = {name: value for name, value in arguments.items() if name in ("offset", "limit")}
    return {"updatedInput": kept | {"file_path": str(stand_in)}}


async def _text_of(home: Home, file: Path) -> str:
    # Elsewhere the agent could swap the file for a link to something that only we may read.
    if not (await asyncio.to_thread(file.resolve)).is_relative_to(home.vault.root):
        return "This is a PDF, which you cannot read. Run pdftotext on it."
    try:
        return await process.read("document", path=str(file))
    except (PermanentFailure, BrainError):
        return "No text could be taken from this PDF. It may be a scan, locked or damaged."


async def _sees(home: Home, model: Model) -> bool:
    if model.traits.reads_images is not None:
        return model.traits.reads_images
    import httpx  # Of no use to most sessions.

    way = route(home.settings, model)
    try:
        async with httpx.AsyncClient(trust_env=False) as client:
            shown = await client.post(
                f"{way.url}/api/show",
                headers={"Authorization": f"Bearer {way.key}"},
                json={"model": way.name},
            )
        return "vision" in shown.json().get("capabilities", [])
    except (httpx.HTTPError, ValueError):
        return False
