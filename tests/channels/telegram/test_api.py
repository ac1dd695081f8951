import asyncio
import subprocess
import sys

import pytest

from brain.channels.telegram.api import BotApi
from brain.readers.faults import FileFault, TransientFailure
from tests.fakes.server import Response
from tests.fakes.telegram import TOKEN, FakeTelegram

BUILT = """
import brain.units.bot, aiogram, pydantic
names = [(module, name) for module in (aiogram.types, aiogram.methods) for name in module.__all__]
print(sum(getattr(getattr(*name), "__pydantic_complete__", False) for name in names) < 25)
class Ours(pydantic.BaseModel): ...
print(Ours.__pydantic_complete__, Ours.model_rebuild(force=True))
"""


def test_the_bot_leaves_aiograms_models_unbuilt_and_pydantic_as_it_was():
    assert subprocess.check_output([sys.executable, "-c", BUILT], text=True) == "True\nTrue True\n"


def download(telegram, files_dir):
    async def download():
        api = BotApi(TOKEN, telegram.url, files_dir)
        try:
            return await api.download(telegram.file(b"sound")["file_id"])
        except TransientFailure as error:
            return error.fault
        finally:
            await api.close()

    return asyncio.run(download())


@pytest.mark.parametrize("is_local", [True, False])
def test_a_self_hosted_server_needs_its_folder_to_be_named(tmp_path, is_local):
    with FakeTelegram() as telegram:
        telegram.folder, telegram.is_local = tmp_path / "server", is_local
        assert download(telegram, None) is FileFault.BOT_API_FOLDER
        assert download(telegram, tmp_path / "elsewhere") is FileFault.BOT_API_FOLDER
        assert download(telegram, tmp_path / "server") == b"sound"


def test_only_files_under_the_named_folder_are_read(tmp_path):
    folder, private = tmp_path / "server", tmp_path / "private"
    (folder / TOKEN).mkdir(parents=True)
    private.write_text("private")
    (folder / TOKEN / "link").symlink_to(private)
    (folder / TOKEN / "voice").write_text("sound")
    outcomes = dict.fromkeys([str(private), "../../private", "link"], FileFault.BOT_API_FOLDER)
    with FakeTelegram() as telegram:
        for path, outcome in (outcomes | {f"/in/a/container/{TOKEN}/voice": b"sound"}).items():
            telegram.fail("getFile", Response({"ok": True, "result": {"file_path": path}}))
            assert download(telegram, folder) == outcome
