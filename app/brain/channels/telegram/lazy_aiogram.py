"""Imports aiogram without building its models, which are most of its memory and start-up time.

They are declared to be built on first use, and then its `types` package builds every one. We pass
plain JSON both ways, and use only a few that refer to no other.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from pydantic import BaseModel


@contextmanager
def models_deferred() -> Iterator[None]:
    rebuild, config = vars(BaseModel)["model_rebuild"], BaseModel.model_config
    BaseModel.model_rebuild = classmethod(lambda *_, **__: None)  # type: ignore[assignment]
    BaseModel.model_config = config | {"defer_build": True}
    try:
        yield
    finally:
        BaseModel.model_rebuild, BaseModel.model_config = rebuild, config  # type: ignore[method-assign]
