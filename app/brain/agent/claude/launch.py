"""Builds Claude Code's command line, environment and files. Nothing is inherited."""

import hashlib
import json
import shlex
import shutil
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from brain.agent.claude import TOOL_PREFIX
from brain.agent.claude.extensions import Extensions
from brain.agent.claude.host_access import HostAccess
from brain.agent.models.providers import Model, Route, route_of
from brain.claude_binary import claude_binary
from brain.settings import Settings
from brain.store.turns import CHAT

PLUGIN = Path(__file__).with_name("plugin")
BUILT_IN_TOOLS = ("Read", "Bash", "WebFetch")
CRON_GUIDE = f"\nBefore you schedule a `prompt`, read {PLUGIN / 'skills/cron/SKILL.md'}.\n"
# Each subagent is described in every request, and these are of no use here.
UNUSED_AGENTS = ("claude", "claude-code-guide", "statusline-setup", "Plan", "Explore", "fork")


def base_environment(settings: Settings) -> dict[str, str]:
    return {
        "HOME": str(settings.agent_home),
        "CLAUDE_CONFIG_DIR": str(settings.agent_home / ".claude"),
        "CLAUDE_CODE_TMPDIR": str(settings.agent_home / "tmp"),
        "PATH": "/usr/local/bin:/usr/bin:/bin",
        "LANG": "C.UTF-8",
        "SHELL": "/bin/bash",
        "TZ": str(settings.tz),
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        **settings.proxy_variables,
    }


def built_in_tools(model: Model, access: HostAccess, extensions: Extensions) -> list[str]:
    """Return those of Claude Code's tools that are of use. Each adds up to 4 KB to a request."""
    # WebSearch runs at Anthropic.
    web_search = ["WebSearch"] if model.traits.is_anthropic else []
    skill = ["Skill"] if extensions.skills else []
    return [*BUILT_IN_TOOLS, *web_search, *skill, *access.tools]


@dataclass(frozen=True)
class Endpoint:
    """Where a session's hooks and MCP tools are served."""

    port: int
    token: str

    def url(self, path: str) -> str:
        return f"http://127.0.0.1:{self.port}/{path}"

    @property
    def header(self) -> str:
        return f"Bearer {self.token}"


@dataclass(frozen=True)
class Launch:
    command: list[str]
    env: dict[str, str]
    key: str
    folder: Path
    files: dict[str, str]
    links: dict[str, Path]
    briefing: str

    @property
    def fingerprint(self) -> str:
        """A digest of all this. A running Claude Code with another is out of date."""
        return hashlib.sha256(repr(self).encode()).hexdigest()

    def hand_over(self, system_prompt: str) -> None:
        """Write the files, where the agent can read them and cannot change them."""
        shutil.rmtree(self.folder, ignore_errors=True)
        for name, text in (self.files | {"system.md": system_prompt + self.briefing}).items():
            file = self.folder / name
            file.parent.mkdir(parents=True, exist_ok=True)
            file.touch(mode=0o640)
            file.write_text(text, encoding="utf-8")
        for name, target in self.links.items():
            (self.folder / name).symlink_to(target)


def plan_launch(
    settings: Settings, name: str, endpoint: Endpoint, model: Model, extensions: Extensions
) -> Launch:
    folder = settings.handover_dir / name
    route, access = route_of(settings, model), HostAccess.of(settings, folder)
    env = base_environment(settings) | access.env | _model_environment(model, route)
    env |= {
        "ENABLE_TOOL_SEARCH": "false",
        "CLAUDE_CODE_EFFORT_LEVEL": settings.model_effort,
        "API_TIMEOUT_MS": "180000",
        "CLAUDE_CODE_MAX_RETRIES": "3",
        # A `cd` ends with its command. The gate, and an "Always", take the vault as the start.
        "CLAUDE_BASH_MAINTAIN_PROJECT_WORKING_DIR": "1",
        "CLAUDE_CODE_ADDITIONAL_DIRECTORIES_CLAUDE_MD": "1",
        "CLAUDE_CODE_DISABLE_AUTO_MEMORY": "1",
        # With forks, every subagent would run in the background, which the gate could not undo.
        "CLAUDE_CODE_FORK_SUBAGENT": "0",
        # It runs on the model that the owner chose, and each request is spared the list of others.
        "CLAUDE_CODE_SUBAGENT_MODEL_FORCE": "1",
        "CLAUDE_CODE_DISABLE_BUNDLED_SKILLS": "1",
        "CLAUDE_CODE_DISABLE_FEEDBACK_SURVEY": "1",
        # Otherwise `@path` in a message attaches that file, past the gate.
        "CLAUDE_CODE_DISABLE_FILE_MENTIONS": "1",
        "CLAUDE_CODE_DISABLE_GIT_INSTRUCTIONS": "1",
        "CLAUDE_CODE_DISABLE_ULTRATHINK": "1",
        # Each of these three would spend the owner's plan on something that nobody sees.
        "CLAUDE_CODE_DISABLE_TERMINAL_TITLE": "1",
        "CLAUDE_CODE_ENABLE_AWAY_SUMMARY": "0",
        "CLAUDE_CODE_ENABLE_PROMPT_SUGGESTION": "0",
    }
    if model.traits.is_anthropic and name == CHAT:
        # An API key would get five minutes, and most messages are further apart than that.
        env["CLAUDE_CODE_PROMPT_CACHE_TTL"] = "1h"
    options = {
        "--name": name,
        "--model": route.name,
        "--settings": folder / "settings.json",
        # A settings file in the vault could switch the gate off, so only ours is read.
        "--setting-sources": "",
        "--permission-mode": "dontAsk",
        "--mcp-config": folder / "mcp.json",
        "--add-dir": settings.vault_path,
        "--plugin-dir": PLUGIN,
        "--system-prompt-file": folder / "system.md",
        "--system-prompt-snapshot": "off",
        "--agents": _subagents(),
        "--autocompact": "100k",
        "--tools": ",".join(built_in_tools(model, access, extensions)),
    }
    command = [str(claude_binary()), "--strict-mcp-config", "--plugin-dir", str(folder / "vault")]
    command += [str(word) for option in options.items() for word in option]
    headers = {"Authorization": endpoint.header}
    server = {"type": "http", "url": endpoint.url("mcp"), "alwaysLoad": True, "headers": headers}
    files = access.files | {
        "auth": f"Authorization: {endpoint.header}\n",
        "mcp.json": json.dumps({"mcpServers": extensions.servers | {"brain": server}}),
        "settings.json": json.dumps(
            {
                "workflowKeywordTriggerEnabled": False,
                "crossSessionInbound": "refuse",
                "disableSkillShellExecution": True,
                "skillOverrides": {"plugin-authoring": "off"},
                # That check names each site to Anthropic, whoever serves the model.
                "skipWebFetchPreflight": bool(route.url),
                "prefersReducedMotion": True,
                "showThinkingSummaries": True,
                "permissions": {
                    "additionalDirectories": list(map(str, access.folders)),
                    "deny": [f"Agent({agent})" for agent in UNUSED_AGENTS],
                },
                **_hooks(endpoint, folder / "auth"),
            }
        ),
    }
    files["vault/.claude-plugin/plugin.json"] = json.dumps({"name": "vault"})
    links: dict[str, Path] = {}
    for skill_name, skill in extensions.skills.items():
        files[f"vault/skills/{skill_name}/SKILL.md"] = skill.text
        links |= {f"vault/skills/{skill_name}/{path.name}": path for path in skill.companions}
    return Launch(command, env, route.key, folder, files, links, CRON_GUIDE + access.briefing)


def _subagents() -> str:
    """Define our subagent. Claude Code's own knows nothing of the vault or whose words count."""
    prompt = Path(__file__).with_name("subagent.md").read_text("utf-8")
    return json.dumps({"general-purpose": {"description": "Any task", "prompt": prompt}})


def _model_environment(model: Model, route: Route) -> dict[str, str]:
    env = {"ANTHROPIC_BASE_URL": route.url} if route.url else {}
    if route.key:
        # Either kind of Anthropic's keys may have been given for either provider.
        is_token = model.provider == "claude" and not route.key.startswith("sk-ant-api")
        is_token |= model.traits.is_anthropic and route.key.startswith("sk-ant-oat")
        kind = "OAUTH_TOKEN" if is_token else "API_KEY"
        env[f"CLAUDE_CODE_{kind}_FILE_DESCRIPTOR"] = "3"
    if not model.traits.is_anthropic:
        # Side requests, such as the reading of a web page, would ask for one of Claude's models.
        env |= {
            f"ANTHROPIC_DEFAULT_{size}_MODEL": route.name for size in ("HAIKU", "SONNET", "OPUS")
        }
        env["CLAUDE_CODE_DISABLE_EXPERIMENTAL_BETAS"] = "1"
        # It changes with each request, which would defeat the provider's cache.
        env["CLAUDE_CODE_ATTRIBUTION_HEADER"] = "0"
    if model.provider == "ollama":
        # It moves each system message to the top, which spoils its cache, and never drops one.
        env["CLAUDE_CODE_MODEL_CAPABILITIES"] = "-mid_conv_system"
    if model.traits.behind_gateway:
        # Both cache by themselves, and the gateway would turn these marks into paid storage.
        env["DISABLE_PROMPT_CACHING"] = "1"
    return env


def context_environment(tokens: int) -> dict[str, str]:
    """Return the variables with which Claude Code compacts within a context of this size."""
    # It keeps room for the longest answer, which by default is all of a small context.
    longest = min(tokens // 8, 32_000)
    return {
        "CLAUDE_CODE_MAX_CONTEXT_TOKENS": str(tokens),
        "CLAUDE_CODE_MAX_OUTPUT_TOKENS": str(longest),
    }


def _hooks(endpoint: Endpoint, auth: Path) -> dict[str, object]:
    url = endpoint.url("hook")
    # -q: the agent can write its own ~/.curlrc.
    post = f"curl -q -fsS -H @{shlex.quote(str(auth))} -H Expect: --data-binary @- {url}"
    insist = f"{post} --retry 500 --retry-delay 1 --retry-all-errors >/dev/null"
    http = {"type": "http", "url": url, "headers": {"Authorization": endpoint.header}}
    kept = {"type": "command", "command": insist}
    guard = {"type": "command", "command": f"{post} -m 2300 || exit 2"}
    # An http hook is quick, but when we are down it is lost and a call goes through. So `kept` is
    # sent until we answer, and `guard` denies. Our own tools never run unless a hook allows them.
    hooks: list[tuple[str, str, Mapping[str, object]]] = [
        ("SessionStart", "", kept),
        ("UserPromptSubmit", "", http),
        ("MessageDisplay", "", http),
        ("PreToolUse", f"^{TOOL_PREFIX}.*", http),
        ("PreToolUse", f"^(?!{TOOL_PREFIX}).*", guard),
        ("PostToolBatch", "", http),
        ("PreCompact", "", http),
        ("PostCompact", "", kept),
        ("Stop", "", http),
        ("Stop", "", kept),
        ("StopFailure", "", kept),
    ]
    by_event: dict[str, list[object]] = {}
    for event, matcher, hook in hooks:
        entry = {"matcher": matcher, "hooks": [{**hook, "timeout": 2400}]}
        by_event.setdefault(event, []).append(entry)
    return {
        "hooks": by_event,
        "statusLine": {"type": "command", "command": f"{post} -m 5 >/dev/null"},
    }
