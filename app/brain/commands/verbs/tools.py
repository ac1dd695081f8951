"""Lists the agent's tools, and the owner's skills and MCP servers."""

from brain.commands.base import Command, Group, Reply
from brain.home import Home
from brain.store.requests import Request
from brain.text import code


def run(home: Home, request: Request) -> Reply:
    from brain.agent.claude.extensions import Extensions
    from brain.agent.claude.host_access import HostAccess
    from brain.agent.claude.launch import built_in_tools
    from brain.agent.tools import TOOLS

    i18n, extensions = home.i18n, Extensions.of(home.settings, home.vault)
    access = HostAccess.of(home.settings, home.settings.handover_dir)
    groups = {
        i18n.gettext("Second Brain's tools"): [tool.name for tool in TOOLS],
        i18n.gettext("Claude Code's tools"): built_in_tools(home.models.model, access, extensions),
        i18n.gettext("Your skills"): [f"/{name}" for name in extensions.skills],
        i18n.gettext("Your MCP servers"): list(extensions.servers),
    }
    lines = [
        f"**{title}:** {', '.join(map(code, names))}" for title, names in groups.items() if names
    ]
    return Reply("\n\n".join(lines))


COMMAND = Command(run, lambda i18n: i18n.gettext("What I can use"), group=Group.SYSTEM)
