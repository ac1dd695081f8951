"""Which model is in use: CLAUDE_MODEL, unless /model has chosen another since that was set."""

from brain.home import Home

_FACT = "model"


class ModelChoice:
    def __init__(self, home: Home) -> None:
        self._store, self._setting = home.store, home.settings.claude_model

    @property
    def name(self) -> str:
        return self._choice().get("name", self._setting)

    def switch(self, name: str) -> None:
        """The old model is kept in reserve until the new one has answered once."""
        self._save(name=name, reserve=self._choice().get("reserve", self.name))

    def confirm(self) -> None:
        if "reserve" in self._choice():
            self._save(name=self.name)

    def fall_back(self) -> bool:
        """Give up a model that has never answered; return whether this was one."""
        if reserve := self._choice().get("reserve"):
            self._save(name=reserve)
        return reserve is not None

    def _choice(self) -> dict[str, str]:
        choice: dict[str, str] = self._store.recall(_FACT, {})
        return choice if choice.get("setting") == self._setting else {}

    def _save(self, **choice: str) -> None:
        self._store.remember(_FACT, choice | {"setting": self._setting})
