"""Which model is in use: that of the settings, unless /model has chosen another since."""

from brain.agent.models.providers import CLAUDE_NAMES, Model, route
from brain.errors import BrainError
from brain.home import Home

_FACT = "model"
# A local model may have to be loaded first, and the gateway started.
TRIAL_SECONDS = 100


class ModelChoice:
    def __init__(self, home: Home) -> None:
        self._store, self._settings = home.store, home.settings
        self._setting = Model.configured(home.settings)

    @property
    def model(self) -> Model:
        return Model(*self._choice().get("model", self._setting))

    @property
    def name(self) -> str:
        model = self.model
        return model.name if model.provider == self._setting.provider == "claude" else str(model)

    @property
    def is_on_trial(self) -> bool:
        return "reserve" in self._choice()

    def named(self, text: str) -> Model:
        """`/model sonnet` leads back to Claude from anywhere."""
        provider = self.model.provider
        if text in CLAUDE_NAMES and not self.model.traits.is_anthropic:
            provider = self._setting.provider if self._setting.traits.is_anthropic else "claude"
        return Model.parse(text, provider)

    async def try_out(self, model: Model) -> None:
        """Raise unless the model answers. Only Claude Code itself may use a subscription."""
        import httpx

        way = route(self._settings, model)
        if model.traits.is_anthropic:
            return
        hello = [{"role": "user", "content": "Say OK."}]
        try:
            async with httpx.AsyncClient(timeout=TRIAL_SECONDS, trust_env=False) as client:
                response = await client.post(
                    f"{way.url}/v1/messages",
                    headers={"x-api-key": way.key, "anthropic-version": "2023-06-01"},
                    json={"model": way.name, "max_tokens": 64, "messages": hello},
                )
        except httpx.HTTPError:
            raise BrainError(f"{model.provider} does not answer.") from None
        if not response.is_success:
            # Its own words could quote the key.
            reasons = {401: "does not accept the key", 404: f"has no model {model.name}"}
            reason = reasons.get(response.status_code, f"answers HTTP {response.status_code}")
            raise BrainError(f"{model.provider} {reason}.")

    def switch(self, model: Model) -> None:
        """The old model is kept in reserve until the new one has answered a turn."""
        reserve = Model(*self._choice().get("reserve", self.model))
        self._save(model=model, **({} if reserve == model else {"reserve": reserve}))

    def confirm(self) -> None:
        if self.is_on_trial:
            self._save(model=self.model)

    def fall_back(self) -> bool:
        """Give up a model that has never answered; return whether this was one."""
        if reserve := self._choice().get("reserve"):
            self._save(model=Model(*reserve))
        return reserve is not None

    def forget_if_unusable(self) -> None:
        """Its key may have been taken out of the settings since it was chosen."""
        try:
            route(self._settings, self.model)
        except BrainError:
            self._store.remember(_FACT, None)

    def _choice(self) -> dict[str, list[str]]:
        choice: dict[str, list[str]] = self._store.recall(_FACT, {})
        return choice if choice.get("setting") == list(self._setting) else {}

    def _save(self, **choice: Model) -> None:
        self._store.remember(_FACT, choice | {"setting": self._setting})
