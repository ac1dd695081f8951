"""The settings: read once by an entry point, checked, frozen and handed down."""

import hashlib
import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal
from zoneinfo import ZoneInfo

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    FilePath,
    PositiveInt,
    SecretStr,
    TypeAdapter,
    ValidationError,
)

from brain.channels.capabilities import BOT_UNITS, ChannelName
from brain.errors import SetupError
from brain.http_client import proxy_variables
from brain.settings_file import SERVER_FILE, resolved, written

# In a server's inventory these have a variable of their own, and the next cannot be set at all.
VARIABLE_OF = {
    "TELEGRAM_BOT_TOKEN": "brain_telegram_bot_token",
    "DISCORD_BOT_TOKEN": "brain_discord_bot_token",
    "DISCORD_USER_IDS": "brain_discord_user_ids",
    "DEEPGRAM_API_KEY": "brain_deepgram_api_key",
    "MODEL_KEY": "brain_model_key",
    "CALENDAR_URLS": "brain_calendar_urls",
    "TZ": "brain_timezone",
    "ALLOWED_USER_IDS": "brain_allowed_user_ids",
    "VAULT_PATH": "brain_vault_path",
    "WORKSPACE_FOLDERS": "brain_workspace_folders",
    "WEB_PORT": "web_port",
    "WEB_URL": "web_domain",
}
SET_BY_PLAYBOOK = {
    *("RUNTIME_DIR", "AGENT_HOME", "HANDOVER_DIR", "PANE_SOCKET", "TMUX_SOCKET"),
    *("SERVER_BOTS", "GATEWAY_DIR", "GATEWAY_URL"),
}
# With `\w`, pydantic would take 25 ms of every command to compile this.
MODEL_NAME = r"^[0-9A-Za-z_][0-9A-Za-z_.:/@\[\]-]{0,99}$"
# A unix socket's whole path must fit in about 104 bytes.
MAX_SOCKET_FOLDER = 70


def _split_ids(value: object) -> object:
    return re.findall(r"[^\s,\[\]\"']+", value) if isinstance(value, str) else value


def _split_list(value: object) -> object:
    return re.split(r"\s*,\s*", value.strip(", ")) if isinstance(value, str) else value


def _split_urls(value: object) -> object:
    """Split only where another address begins, since an address may hold a comma."""
    return re.split(r"[\s,]+(?=\w+://)", value.strip(", ")) if isinstance(value, str) else value


def _split_prices(value: object) -> object:
    if not isinstance(value, str):
        return value
    prices = (price.partition("=") for price in value.replace(",", " ").split())
    return {model: dollars.split("/") for model, _, dollars in prices}


def _matching(pattern: str) -> AfterValidator:
    def check(secret: SecretStr) -> SecretStr:
        if not re.fullmatch(pattern, secret.get_secret_value()):
            raise ValueError("malformed")
        return secret

    return AfterValidator(check)


def _absolute(path: Path) -> Path:
    if not path.is_absolute():
        raise ValueError("relative")
    return path


def _origin(url: str) -> str:
    """Return an HTTPS origin as a browser spells it."""
    if not re.fullmatch(r"https://[a-z0-9.-]+(:\d{1,5})?", url := url.lower()):
        raise ValueError("no origin")
    return url.removesuffix(":443")


def _host_zone() -> ZoneInfo:
    import tzlocal

    return tzlocal.get_localzone()


_TIME = "([01]?[0-9]|2[0-3]):[0-5][0-9]"
_WEEKDAY = "(mon|fri|sun)(day)?|tue(sday)?|wed(nesday)?|thu(rsday)?|sat(urday)?"
DailyTime = Annotated[str, Field(pattern=rf"^({_TIME}|off)$")]
WeeklyTime = Annotated[str, Field(pattern=rf"^((?i:({_WEEKDAY}),? +)?{_TIME}|off)$")]
Key = Annotated[SecretStr, _matching(r"[!-~]+")]
UserIds = Annotated[tuple[Annotated[int, Field(gt=0, lt=2**63)], ...], BeforeValidator(_split_ids)]
Transport = Annotated[Literal["disk", "rest"], BeforeValidator(lambda name: name.lower())]
FeedUrl = Annotated[SecretStr, _matching(r"(?i)(https?|webcals?)://[^\s/]+\S*")]
Url = Annotated[
    str, Field(pattern=r"^https?://[^\s/]+\S*$"), AfterValidator(lambda u: u.rstrip("/"))
]

# In, out and, if they differ from the first, read from and written to the provider's cache.
Price = Annotated[tuple[Annotated[float, Field(ge=0)], ...], Field(min_length=2, max_length=4)]


class Settings(BaseModel):
    """Every setting. Each description completes "Set it to ...", in errors and in the manual."""

    # `of` checks only the values that are given. A validator for all would slow every command.
    model_config = ConfigDict(frozen=True, defer_build=True)

    vault_path: Path = Field(description="the folder of your Obsidian vault")
    tz: ZoneInfo = Field(
        default_factory=_host_zone, description="an IANA time zone, such as Europe/Berlin"
    )
    brain_lang: Literal["auto", "en", "ru", "tr", "uz"] = Field(
        "auto", description="auto, en, ru, tr or uz"
    )

    telegram_bot_token: Annotated[SecretStr, _matching(r"[0-9]+:[A-Za-z0-9_-]+")] | None = Field(
        None, description="the token from @BotFather, such as 123456:ABC-def"
    )
    allowed_user_ids: UserIds = Field(
        (), description="numeric Telegram user ids, such as 111,222 or [111, 222]"
    )
    admin_user_id: PositiveInt | None = Field(
        None, description="the numeric Telegram id of whoever gets alerts"
    )
    telegram_api_url: Url = Field(
        "https://api.telegram.org", description="the http(s) base URL of a Bot API server"
    )
    telegram_files_dir: Annotated[Path, AfterValidator(_absolute)] | None = Field(
        None, description="the full path of a self-hosted Bot API server's working folder"
    )
    telegram_drafts: bool = Field(
        False, description="false, or true to stream replies as drafts, which hide Send on Android"
    )

    discord_bot_token: Annotated[SecretStr, _matching(r"[\w-]+(\.[\w-]+){2}")] | None = Field(
        None, description="the token from the Bot page of your Discord application"
    )
    discord_user_ids: UserIds = Field((), description="numeric Discord user ids, such as 111,222")
    discord_api_url: Url = Field(
        "https://discord.com/api/v10", description="the http(s) base URL of Discord's API"
    )
    # A server keeps each token from the units that do not need it, so they are told this.
    server_bots: Annotated[tuple[ChannelName, ...], BeforeValidator(_split_list)] = Field(
        (), description="the bots of a server, with commas; if unset, telegram"
    )

    web_port: int | None = Field(
        None, gt=0, lt=2**16, description="the web app's port on loopback; if unset, a free one"
    )
    web_url: Annotated[Url, AfterValidator(_origin)] | None = Field(
        None, description="the https:// address, with no path, of a proxy in front of the web app"
    )

    deepgram_api_key: Key | None = Field(None, description="a Deepgram API key")
    deepgram_url: Url = Field(
        "https://api.deepgram.com", description="the http(s) base URL of a Deepgram server"
    )
    speech_language: str = Field(
        "multi", pattern=r"^[A-Za-z0-9-]+$", description="multi, or one language code such as ru"
    )

    speech_engine: Literal["auto", "deepgram", "local"] = Field(
        "auto", description="auto (Deepgram if it has a key), deepgram or local"
    )
    whisper_model: str = Field("small", description="a faster-whisper model's name or folder")
    ocr_languages: str = Field(
        "eng+rus+tur+uzb+uzb_cyrl",
        pattern=r"^[0-9A-Za-z_]+(\+[0-9A-Za-z_]+)*$",
        description="off, or Tesseract's languages for photos and scans, joined by +",
    )
    embeddings: str = Field("off", description="off, or the name of a fastembed model")

    model_provider: Literal["claude", "anthropic", "deepseek", "ollama", "openai", "gemini"] = (
        Field("claude", description="claude, anthropic, deepseek, ollama, openai or gemini")
    )
    model_key: Key | None = Field(
        None, description="the provider's API key, or a token from `claude setup-token`"
    )
    anthropic_api_key: Key | None = Field(None, description="an Anthropic API key")
    model_url: Url | None = Field(None, description="the http(s) base URL of the model API")
    deepseek_api_key: Key | None = Field(None, description="a DeepSeek API key")
    openai_api_key: Key | None = Field(None, description="an OpenAI API key")
    gemini_api_key: Key | None = Field(None, description="a Gemini API key")
    deepseek_url: Url = Field(
        "https://api.deepseek.com/anthropic", description="the base URL of DeepSeek's Messages API"
    )
    ollama_url: Url = Field("http://127.0.0.1:11434", description="the base URL of Ollama")
    openai_url: Url | None = Field(None, description="the base URL of OpenAI's API, with /v1")
    gemini_url: Url | None = Field(None, description="the base URL of Gemini's API, with /v1beta")
    gateway_dir: Path | None = Field(None, description="the virtual environment that has LiteLLM")
    gateway_url: Url | None = Field(None, description="the gateway's address, on a server")
    model_prices: Annotated[dict[str, Price], BeforeValidator(_split_prices)] = Field(
        {}, description="dollars for a million tokens in/out, such as gpt-6=2/10, other=1/2"
    )
    claude_model: str = Field(
        "sonnet", pattern=MODEL_NAME, description="a model name, such as sonnet or opus"
    )
    model_effort: Literal["low", "medium", "high"] = Field(
        "medium", description="low, medium or high, for how long the model thinks"
    )
    proxy_url: Url | None = Field(
        None, repr=False, description="an HTTP proxy for outgoing calls, such as http://host:3128"
    )
    hung_timeout: float = Field(
        60, ge=20, description="the seconds, 20 or more, that Claude Code may show no sign of life"
    )
    conversation_timeout: float | None = Field(
        None,
        gt=0,
        description="the seconds of silence that end a conversation; if unset, its cache's life",
    )
    turn_requests: PositiveInt = Field(
        30, description="how many requests to the model a turn may make before it asks to go on"
    )
    workspace_turn_requests: PositiveInt = Field(
        150, description="how many requests a job or work in a workspace may make before asking"
    )
    heartbeat_url: Annotated[SecretStr, _matching(r"https?://\S+")] | None = Field(
        None, description="the http(s) URL of a monitor, which is called each minute"
    )
    approval_timeout: float = Field(
        180, gt=0, le=500, description="the seconds, at most 500, that a button waits for you"
    )

    auto_memory: bool = Field(
        True, description="true, or false to keep nothing more when a conversation ends"
    )
    workspace: Path | None = Field(None, description="a project's folder, for the agent to work in")
    workspace_folders: Annotated[tuple[Path, ...], BeforeValidator(_split_list)] = Field(
        (), description="the full paths, with commas, of the only folders that /add-dir may reach"
    )
    tavily_api_key: Key | None = Field(None, description="a Tavily API key, for web search")
    tavily_url: Url = Field("https://api.tavily.com", description="the base URL of Tavily")
    duckduckgo_url: Url = Field(
        "https://html.duckduckgo.com", description="the base URL of DuckDuckGo's plain pages"
    )

    cron_enabled: bool = Field(True, description="true, or false to hold every reminder and job")
    cron_job_timeout: float = Field(600, gt=0, le=86400, description="the seconds a job may take")
    cron_max_consecutive_errors: PositiveInt = Field(
        3, description="how many failures in a row disable a job"
    )
    cron_retry_seconds: float = Field(
        300, gt=0, le=86400, description="the seconds before a job is tried again"
    )
    appointment_warning_minutes: int = Field(
        30, ge=0, le=1440, description="the minutes before an appointment to warn of it, or 0"
    )
    morning_time: DailyTime = Field(
        "08:00", description="the local time of the morning brief, such as 08:00, or off"
    )
    weekly_time: WeeklyTime = Field(
        "Sun 18:00", description="the day and time of the weekly review, such as Sun 18:00, or off"
    )
    nightly_time: DailyTime = Field(
        "21:00", description="the local time of the nightly pass, such as 21:00, or off"
    )
    doctor_time: DailyTime = Field(
        "08:00", description="the local time of the doctor's report, such as 08:00, or off"
    )
    calendar_urls: Annotated[tuple[FeedUrl, ...], BeforeValidator(_split_urls)] = Field(
        (), description="the https:// or webcal:// addresses of ICS calendar feeds, with commas"
    )
    vault_git_remote: str | None = Field(
        None,
        pattern=r"^[^-\x00-\x1f][^\x00-\x1f]*$",
        repr=False,
        description="a git repository to sync with, such as git@github.com:you/vault.git",
    )
    sync_seconds: float = Field(
        60, ge=1, le=86400, description="the seconds between two looks at the git remote"
    )
    obsidian_transport: Transport = Field(
        "disk", description="disk, or rest to write through Obsidian's Local REST API"
    )
    obsidian_api_url: Url = Field(
        "https://127.0.0.1:27124", description="the http(s) base URL of the Local REST API"
    )
    obsidian_api_key: Key | None = Field(
        None, description="the key in the Local REST API's settings, without the word Bearer"
    )
    obsidian_api_verify: bool | FilePath | None = Field(
        None, description="true, false or the full path of the Local REST API's certificate"
    )

    runtime_dir: Path = Field(
        description="a folder outside the vault for the queue and the journal"
    )
    agent_home: Path = Field(description="a folder outside the vault for Claude Code's own files")
    handover_dir: Path = Field(
        description="a folder outside the vault for files that the agent reads but cannot change"
    )
    pane_socket: Path = Field(description="the path of the pane driver's socket")
    tmux_socket: Path = Field(description="the path of the private tmux server's socket")

    settings_file: Path
    socket_dir: Path

    @property
    def settings_dir(self) -> Path:
        return self.settings_file.parent

    @property
    def is_server(self) -> bool:
        """Whether Ansible deployed this, and systemd runs it."""
        return self.settings_file == SERVER_FILE

    @property
    def admin(self) -> int | None:
        return self.admin_user_id or next(iter(self.allowed_user_ids), None)

    @property
    def bots(self) -> list[ChannelName]:
        """The chat apps that are set up."""
        deployed = (self.server_bots or [ChannelName.TELEGRAM]) if self.is_server else ()
        return [name for name in BOT_UNITS if name in deployed or self._tokens[name]]

    def token_of(self, channel: ChannelName) -> str | None:
        return token.get_secret_value() if (token := self._tokens.get(channel)) else None

    @property
    def _tokens(self) -> dict[ChannelName, SecretStr | None]:
        return {
            ChannelName.TELEGRAM: self.telegram_bot_token,
            ChannelName.DISCORD: self.discord_bot_token,
        }

    @property
    def listed_users(self) -> dict[ChannelName, list[int]]:
        """The users that each chat app lets in, the admin first."""
        telegram = sorted(self.allowed_user_ids, key=lambda user: user != self.admin)
        return {ChannelName.TELEGRAM: telegram, ChannelName.DISCORD: list(self.discord_user_ids)}

    @property
    def proxy_variables(self) -> dict[str, str]:
        """The environment variables by which httpx, git, Claude Code and LiteLLM use PROXY_URL."""
        return proxy_variables(self.proxy_url, self.ollama_url) if self.proxy_url else {}

    @property
    def secrets(self) -> list[str]:
        values = [*(value for _, value in self), *self.calendar_urls]
        return [value.get_secret_value() for value in values if isinstance(value, SecretStr)]

    @classmethod
    def names(cls) -> dict[str, str]:
        """Return the name and description of each setting that an owner may write."""
        return {n.upper(): f.description for n, f in cls.model_fields.items() if f.description}

    @classmethod
    def is_secret(cls, name: str) -> bool:
        return "SecretStr" in str(cls.model_fields[name.lower()].annotation)

    @classmethod
    def of(cls, values: Mapping[str, str], file: Path) -> "Settings":
        """Check `values`, and return them as settings.

        Relative paths start from the folder of `file`, which need not exist.
        """
        if "VAULT_PATH" not in values:
            raise cls._error("VAULT_PATH", "is not set")
        checked: dict[str, Any] = cls._folders(values, file)
        for name in cls.names():
            if name in values and name not in checked:
                checked[name] = cls._checked(name, values[name])
        return cls.model_construct(**{name.lower(): value for name, value in checked.items()})

    @classmethod
    def _checked(cls, name: str, value: str) -> object:
        try:
            annotation = cls.model_fields[name.lower()].rebuild_annotation()
            return TypeAdapter(annotation).validate_python(value)
        except ValidationError:
            raise cls._error(name, "is not valid") from None

    @classmethod
    def _folders(cls, values: Mapping[str, str], file: Path) -> dict[str, Path]:
        def path(name: str, default: Path) -> Path:
            return resolved(values.get(name, default), file)

        vault = path("VAULT_PATH", file.parent)
        # One state folder for each vault, so that a journal never meets another vault's notes.
        state_home = Path(os.environ.get("XDG_STATE_HOME") or "~/.local/state")
        runtime = path("RUNTIME_DIR", state_home / "brain" / f"{vault.name}-{_digest(vault)}")
        sockets = runtime / "run"
        if len(os.fsencode(sockets)) > MAX_SOCKET_FOLDER:
            import tempfile

            sockets = Path(tempfile.gettempdir(), f"brain-{_digest(runtime)}")
        folders = {
            "VAULT_PATH": vault,
            "RUNTIME_DIR": runtime,
            "AGENT_HOME": path("AGENT_HOME", runtime / "agent"),
            "HANDOVER_DIR": path("HANDOVER_DIR", runtime / "handover"),
        }
        for name, place in folders.items():
            if os.path.isfile(place):
                raise cls._error(name, "is a file")
            if name != "VAULT_PATH" and place.is_relative_to(vault):
                raise cls._error(name, "is inside the vault")
        return folders | {
            "PANE_SOCKET": path("PANE_SOCKET", sockets / "pane.sock"),
            "TMUX_SOCKET": path("TMUX_SOCKET", sockets / "tmux.sock"),
            "SETTINGS_FILE": file.resolve(),
            "SOCKET_DIR": sockets,
        }

    @classmethod
    def _error(cls, name: str, fault: str) -> SetupError:
        return SetupError(f"{name} {fault}. Set it to {cls.names()[name]}.")


def _digest(path: Path) -> str:
    return hashlib.sha256(os.fsencode(path)).hexdigest()[:8]


def gather(
    overrides: Mapping[str, str] | None = None, file: Path | None = None
) -> tuple[dict[str, str], Path]:
    """Return the settings' unchecked values, and their file."""
    values, file = written(overrides, file)
    return {name: values[name] for name in Settings.names() if name in values}, file


def load(overrides: Mapping[str, str] | None = None) -> Settings:
    loaded = Settings.of(*gather(overrides))
    os.environ.update(loaded.proxy_variables)  # For every HTTP client here and in our children.
    return loaded
