"""Finds a model's provider, address and key. A key goes to its own provider and no other."""

import hashlib
import re
import sys
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple, Self

from brain.errors import BrainError, SetupError, Translatable
from brain.settings import MODEL_NAME, Settings

HOUR = 3600
CLAUDE_NAMES = ("sonnet", "opus", "haiku")
# How providers say, in lower case, that a model is unknown or retired. Not all of them use a 404.
NO_SUCH_MODEL = (
    r"model.not.(found|exist)|supported (api )?model names"
    r"|model.{0,80}(does not exist|not found|been (deprecated|retired|shut down)|no longer avail)"
)


class Provider(NamedTuple):
    default_model: str
    needs_key: bool = True
    is_anthropic: bool = False
    behind_gateway: bool = False
    image_models: str = ""  # How the names start of those that see images. Ollama is asked.
    reads_pdfs: bool = True
    cache_seconds: int = 600  # How long an unused prompt can be expected to stay in its cache.


PROVIDERS = {
    "claude": Provider("sonnet", needs_key=False, is_anthropic=True, cache_seconds=HOUR),
    "anthropic": Provider("sonnet", is_anthropic=True, cache_seconds=HOUR),
    "deepseek": Provider(
        "deepseek-flash", image_models="deepseek-flash", reads_pdfs=False, cache_seconds=4 * HOUR
    ),
    # It unloads an idle model after five minutes.
    "ollama": Provider("qwen3", needs_key=False, reads_pdfs=False, cache_seconds=300),
    # The gateway cannot put a PDF into a tool's result.
    "openai": Provider("gpt-6.1-sol", behind_gateway=True, reads_pdfs=False),
    "gemini": Provider("gemini-flash-latest", behind_gateway=True, reads_pdfs=False),
}


class Model(NamedTuple):
    provider: str
    name: str

    @classmethod
    def parse(cls, text: str, provider: str) -> Self:
        """Read `provider:name`, a provider alone, or the name of one of `provider`'s models."""
        if not re.fullmatch(MODEL_NAME, text):
            raise BrainError(Translatable("That is not a model's name. Try /model opus."))
        first, colon, name = text.partition(":")
        if first.lower() in PROVIDERS:
            return cls(first.lower(), name or PROVIDERS[first.lower()].default_model)
        # Ollama's own names have a colon.
        if colon and provider != "ollama" and not text.startswith("ft:"):
            raise BrainError(
                Translatable(
                    "There is no provider {first}. Choose from {names}.",
                    first=first,
                    names=", ".join(PROVIDERS),
                )
            )
        return cls(provider, text)

    @classmethod
    def configured(cls, settings: Settings) -> Self:
        provider = settings.model_provider
        chosen = "claude_model" in settings.model_fields_set
        return cls(provider, settings.claude_model if chosen else PROVIDERS[provider].default_model)

    @property
    def traits(self) -> Provider:
        return PROVIDERS[self.provider]

    def __str__(self) -> str:
        return f"{self.provider}:{self.name}"


@dataclass(frozen=True)
class Route:
    """How Claude Code reaches a model."""

    url: str | None
    name: str
    key: str = field(repr=False)


def require(settings: Settings, model: Model) -> None:
    """Raise unless what the provider needs is there."""
    provider = model.provider
    if model.traits.needs_key and not key_of(settings, provider):
        name = "MODEL_KEY" if provider == settings.model_provider else f"{provider.upper()}_API_KEY"
        if settings.is_server:
            raise SetupError(Translatable("{name} is not set.", name=name))
        raise SetupError(
            Translatable("{name} is not set. Set it with `brain config set {name}`.", name=name)
        )
    has_gateway = settings.gateway_url or gateway_python(settings).exists()
    if model.traits.behind_gateway and not has_gateway:
        raise SetupError(
            Translatable(
                "{provider} needs the gateway, which is not installed. Run `make gateway`, or "
                "on a server set gateway_enabled.",
                provider=provider,
            )
        )


def route_of(settings: Settings, model: Model) -> Route:
    require(settings, model)
    provider, key = model.provider, key_of(settings, model.provider)
    if model.traits.behind_gateway:
        if not settings.gateway_url:
            raise SetupError(
                Translatable("The gateway has not been started. Restart Second Brain.")
            )
        return Route(settings.gateway_url, f"{provider}/{model.name}", gateway_key(settings))
    if provider == "ollama":
        # With no key at all, Claude Code would send it the subscription's login.
        key = key or "ollama"
    return Route(url_of(settings, provider), model.name, key)


def key_of(settings: Settings, provider: str) -> str:
    given = settings.model_key if provider == settings.model_provider else None
    key = given or getattr(settings, f"{provider}_api_key", None)
    return key.get_secret_value() if key else ""


def key_setting(settings: Settings, provider: str) -> str:
    """Return the name of the setting that gives a provider its key."""
    own = f"{provider}_api_key"
    if provider == settings.model_provider and settings.model_key:
        return "MODEL_KEY"
    return own.upper() if hasattr(settings, own) else "MODEL_KEY"


def url_of(settings: Settings, provider: str) -> str | None:
    """Return a provider's address, or None for its usual one. Both of Anthropic's share one."""
    both = (provider, settings.model_provider)
    same = both[0] == both[1] or all(PROVIDERS[each].is_anthropic for each in both)
    return (settings.model_url if same else None) or getattr(settings, f"{provider}_url", None)


def gateway_keys(settings: Settings) -> dict[str, str]:
    keys = {name: key_of(settings, name) for name, p in PROVIDERS.items() if p.behind_gateway}
    return {name: key for name, key in keys.items() if key}


def gateway_key(settings: Settings) -> str:
    """Return the key to the gateway. It is derived, so that its two ends share no state."""
    return f"sk-{hashlib.sha256(f'gateway {gateway_keys(settings)}'.encode()).hexdigest()}"


def gateway_python(settings: Settings) -> Path:
    return (settings.gateway_dir or Path(sys.prefix).with_name(".gateway")) / "bin/python"
