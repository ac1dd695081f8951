import subprocess
import sys

BUILT = """
import brain.units.bot, aiogram, pydantic
names = [(module, name) for module in (aiogram.types, aiogram.methods) for name in module.__all__]
print(sum(getattr(getattr(*name), "__pydantic_complete__", False) for name in names) < 25)
class Ours(pydantic.BaseModel): ...
print(Ours.__pydantic_complete__, Ours.model_rebuild(force=True))
"""


def test_the_bot_leaves_aiograms_models_unbuilt_and_pydantic_as_it_was():
    assert subprocess.check_output([sys.executable, "-c", BUILT], text=True) == "True\nTrue True\n"
