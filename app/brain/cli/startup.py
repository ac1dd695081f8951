"""Makes every `brain` process start sooner and stay smaller."""

import atexit
import gc
import sys
from types import SimpleNamespace
from typing import Any

# What stands in for parts of libraries that we never use. With None, the import fails.
_LEFT_OUT: dict[str, Any] = {
    # Even with plugins turned off, pydantic imports all that it needs to look for them.
    "pydantic.plugin._loader": SimpleNamespace(get_plugins=tuple),
    # httpx's own command line, which brings rich and pygments. It is optional.
    "httpx._main": None,
}


def slim() -> None:
    sys.modules.update(_LEFT_OUT)
    # A short command is over before it needs to collect garbage.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)


def collect_garbage() -> None:
    """Turn collection back on, in a command that runs until it is stopped."""
    gc.set_threshold(10_000)
