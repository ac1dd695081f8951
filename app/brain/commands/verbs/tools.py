from brain.commands.base import Command, Reply
from brain.home import Home
from brain.markup import code
from brain.store.requests import Request


def run(home: Home, request: Request) -> Reply:
    from brain.agent.extensions import Extensions
    from brain.agent.launch import built_in_tools
    from brain.agent.model_choice import ModelChoice
    from brain.agent.reach import Reach
    from brain.agent.tools import TOOLS

    words, extensions = home.words, Extensions.of(home)
    reach = Reach.of(home.settings, home.settings.handover_dir)
    groups = {
        words.gettext("Second Brain's tools"): [tool.name for tool in TOOLS],
        words.gettext("Claude Code's tools"): built_in_tools(ModelChoice(home).model, reach),
        words.gettext("Your skills"): [f"/{name}" for name in extensions.skills],
        words.gettext("Your MCP servers"): list(extensions.servers),
    }
    lines = [
        f"**{title}:** {', '.join(map(code, names))}" for title, names in groups.items() if names
    ]
    return Reply("\n\n".join(lines))


COMMAND = Command(run, lambda words: words.gettext("What I can use"), takes_no_text=True)
