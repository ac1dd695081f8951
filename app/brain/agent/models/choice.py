"""Keeps track of the model in use: that of the settings, unless /model has chosen another."""

import re

from pydantic import BaseModel

from brain import http_client
from brain.agent.models import ollama
from brain.agent.models.providers import (
    CLAUDE_NAMES,
    NO_SUCH_MODEL,
    Model,
    key_of,
    key_setting,
    route_of,
)
from brain.errors import BrainError, Translatable
from brain.settings import Settings
from brain.store import Store
from brain.store.facts import Fact
from brain.text import code

# A local model may have to be loaded first, and the gateway started.
TRIAL_SECONDS = 100


class _Choice(BaseModel, defer_build=True):
    setting: Model  # What the settings said then. A change to those ends the choice.
    model: Model
    reserve: Model | None = None  # The model before, until this one has answered a turn.


_CHOICE = Fact[_Choice | None]("model", None)


class ModelChoice:
    def __init__(self, settings: Settings, store: Store) -> None:
        self._store, self._settings = store, settings
        self._setting = Model.configured(settings)

    @property
    def model(self) -> Model:
        return self._choice().model

    @property
    def name(self) -> str:
        model = self.model
        return model.name if model.provider == self._setting.provider == "claude" else str(model)

    @property
    def is_on_trial(self) -> bool:
        return self._choice().reserve is not None

    @property
    def key_setting(self) -> str | None:
        """The setting that holds the model's key, or None if it runs on a login."""
        provider = self.model.provider
        if provider == "claude" and not key_of(self._settings, provider):
            return None
        return key_setting(self._settings, provider)

    def missing(self, model: Model) -> str:
        """Return how to get past a model that its provider does not have."""
        if model.provider == "ollama":
            advice = Translatable("Run {command}, or", command=code(f"ollama pull {model.name}"))
        elif model.name == model.traits.default_model:
            advice = Translatable("It may have been retired. To go on,")
        else:
            advice = Translatable(
                "It may have been retired. Send `/model {provider}` for the default, or",
                provider=model.provider,
            )
        return Translatable(
            "{provider} has no model {model}. {advice} choose another with "
            "`/model NAME` or `CLAUDE_MODEL`.",
            provider=model.provider,
            model=code(model.name),
            advice=advice,
        )

    def named(self, text: str) -> Model:
        """Return the model that the owner means. `/model sonnet` leads to Claude from anywhere."""
        provider = self.model.provider
        if text in CLAUDE_NAMES and not self.model.traits.is_anthropic:
            provider = self._setting.provider if self._setting.traits.is_anthropic else "claude"
        return Model.parse(text, provider)

    async def try_out(self, model: Model) -> None:
        """Raise unless the model answers. Only Claude Code itself may use a subscription."""
        import httpx

        route = route_of(self._settings, model)
        if model.traits.is_anthropic:
            return
        hello = [{"role": "user", "content": "Say OK."}]
        try:
            direct = not self._settings.proxy_url  # As Claude Code will go.
            async with http_client.async_client(TRIAL_SECONDS, direct=direct) as client:
                response = await client.post(
                    f"{route.url}/v1/messages",
                    headers={"x-api-key": route.key, "anthropic-version": "2023-06-01"},
                    json={"model": route.name, "max_tokens": 64, "messages": hello},
                )
        except httpx.HTTPError:
            raise BrainError(
                Translatable("{provider} does not answer.", provider=model.provider)
            ) from None
        if response.status_code == 404 or re.search(NO_SUCH_MODEL, response.text.lower()[:2000]):
            raise BrainError(self.missing(model))
        if not response.is_success:
            # Its own words could quote the key.
            name, status = model.provider, response.status_code
            reasons = {
                401: Translatable("{provider} does not accept the key.", provider=name),
                402: Translatable("{provider} says that the balance is empty.", provider=name),
            }
            other = Translatable("{provider} answers HTTP {status}.", provider=name, status=status)
            raise BrainError(reasons.get(status, other))
        if model.provider == "ollama":
            await ollama.context_tokens(route)

    def switch(self, model: Model) -> None:
        """Use this model. The old one is kept in reserve until it has answered a turn."""
        reserve = self._choice().reserve or self.model
        self._save(model, None if reserve == model else reserve)

    def confirm(self) -> None:
        if self.is_on_trial:
            self._save(self.model)

    def fall_back(self) -> bool:
        """Give up a model that has never answered; return whether this was one."""
        if reserve := self._choice().reserve:
            self._save(reserve)
        return reserve is not None

    def forget_if_unusable(self) -> None:
        """Drop the choice if its key has been taken out of the settings since."""
        try:
            route_of(self._settings, self.model)
        except BrainError:
            _CHOICE.clear(self._store)

    def _choice(self) -> _Choice:
        choice = _CHOICE.get(self._store)
        if choice and choice.setting == self._setting:
            return choice
        return _Choice(setting=self._setting, model=self._setting)

    def _save(self, model: Model, reserve: Model | None = None) -> None:
        _CHOICE.set(self._store, _Choice(setting=self._setting, model=model, reserve=reserve))
