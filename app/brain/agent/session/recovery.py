"""Decides what a failed turn means for the conversation, and words its reason for the owner."""

from brain.agent.claude.hooks import Cause
from brain.agent.models.choice import ModelChoice
from brain.agent.session.process import ClaudeProcess
from brain.locales import Translator
from brain.text import code, escaped, one_line


class Recovery:
    def __init__(self, i18n: Translator, models: ModelChoice, claude: ClaudeProcess) -> None:
        self._i18n, self._models, self._claude = i18n, models, claude
        self._first_failed: str | None = None  # The prompt that began a run of server errors.

    def answered(self) -> None:
        self._first_failed = None

    def failed(self, cause: Cause, prompt_id: str | None) -> None:
        """Replace the process, and take out of the conversation what could fail the next turn."""
        if cause is Cause.EMPTY:
            return  # It is at its prompt, and may have commands running in the background.
        # A new process also picks up a new login, and does not continue a turn by itself.
        self._claude.retire()
        if cause is Cause.SERVICE and not self._first_failed:
            self._first_failed = prompt_id
        elif cause in (Cause.SERVICE, Cause.REJECTED, Cause.REFUSED):
            self._claude.rewind(self._first_failed or prompt_id)
            self._first_failed = None

    def explain(self, cause: Cause, detail: str) -> str:
        """Return what went wrong and what the owner can do, with the provider's own words."""
        i18n, said = self._i18n, escaped(detail.removeprefix("API Error: "))
        match cause:
            case Cause.LOGGED_OUT:
                # Claude Code advises its /login here, whatever the provider.
                said = "" if "/login" in detail else said
                advice = i18n.gettext("Run `brain login` where I am installed.")
                if key := self._models.key_setting:
                    text = i18n.gettext("The provider rejects the key. Check {key}.", key=code(key))
                    advice = i18n.advice(text)
            case Cause.BILLING:
                advice = i18n.gettext("The account's balance or spending limit is used up.")
            case Cause.TERMS:
                advice = i18n.gettext("Accept the provider's new terms on its website.")
            case Cause.REGION:
                advice = i18n.gettext(
                    "The provider does not seem to serve this machine's country. "
                    "Choose another with /model."
                )
            case Cause.NO_MODEL:
                said, advice = (
                    "",
                    i18n.advice(i18n.translate(self._models.missing(self._models.model))),
                )
            case Cause.OVERLOADED:
                # The rest is advice for someone at Claude Code's own prompt.
                said = said.partition(" This is a server")[0]
                advice = i18n.gettext("The provider is overloaded or cannot be reached.")
            case Cause.REFUSED:
                said = ""
                advice = i18n.gettext(
                    "The model's safeguards refused it, which also happens to harmless texts. "
                    "Reword it, or choose another model with /model."
                )
            case Cause.EMPTY:
                advice = i18n.gettext("The model gave an empty answer.")
            case Cause.SERVICE | Cause.REJECTED:
                advice = i18n.gettext("The provider answered with an error.")
            case Cause.LIMITED:
                advice = i18n.gettext("The provider says:")
            case _:
                return i18n.translate(detail)
        return f"{advice}\n> {one_line(said)}" if said else advice
