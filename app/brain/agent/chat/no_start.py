"""Words a failure to start Claude Code, with what the owner can do about it."""

from brain.agent.session.process import NotReady
from brain.errors import BrainError, SetupError
from brain.locales import Translator


def with_remedy(i18n: Translator, error: BrainError) -> str:
    # A wrong setting and a fault of Ollama's each bring their own remedy.
    if isinstance(error, SetupError) or (isinstance(error, NotReady) and error.is_explained):
        return i18n.advice(i18n.translate(error))
    if i18n.is_server:
        remedy = i18n.gettext(
            "Run `brain restart` on the server. If this began with an upgrade, `make rollback` "
            "goes back."
        )
    else:
        remedy = i18n.gettext(
            "Stop `brain run` and start it again. If this began with an update, go back to the "
            "version before."
        )
    if isinstance(error, NotReady):
        remedy += " " + i18n.gettext("If it is asking a question, answer with `brain attach`.")
    return f"{i18n.translate(error)} {remedy}"
