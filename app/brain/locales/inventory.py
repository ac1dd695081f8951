"""Rewords our own advice for a server, whose settings come from the inventory and a deploy."""

import re
from collections.abc import Callable
from functools import cache

from brain.settings import SET_BY_PLAYBOOK, VARIABLE_OF, Settings


def in_inventory_words(text: str, gettext: Callable[[str], str] = str) -> str:
    """Give each setting the name that the operator writes and, after a sentence, say where.

    "Check MODEL_KEY." becomes "Check `brain_model_key`. To change it, run `make secrets`, ...".
    """
    text = text.replace("`brain run`", "`brain restart`")
    if not (names := _setting().findall(text)):
        return text
    text = _setting().sub(lambda found: f"`{_variable(found[1])}`", text)
    if not text.endswith("."):
        return text
    if any(map(Settings.is_secret, names)):
        how = gettext("To change it, run `make secrets` and then `make deploy`.")
    else:
        how = gettext("To change it, edit `inventory/hosts.yml` and run `make deploy`.")
    return f"{text} {how}"


def _variable(name: str) -> str:
    group = "brain_keys" if Settings.is_secret(name) else "brain_settings"
    return VARIABLE_OF.get(name, f"{group}.{name}")


@cache
def _setting() -> re.Pattern[str]:
    """Match a setting's name, but not as part of a path or of a name that is reworded already."""
    names = "|".join(name for name in Settings.names() if name not in SET_BY_PLAYBOOK)
    return re.compile(rf"`?(?<![\w./])({names})(?![\w/]|\.\w)`?")
