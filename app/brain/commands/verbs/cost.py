import time

from brain.agent.turns import CHAT
from brain.agent.usage import Usage
from brain.commands.base import Command, Reply
from brain.home import Home
from brain.store.requests import Request


def run(home: Home, request: Request) -> Reply:
    words, usage = home.words, Usage.last(home.store, CHAT)
    if not usage.tokens:
        return Reply(words.gettext("This conversation has used nothing yet."))
    lines = [
        words.gettext("Tokens in this conversation: {count}", count=usage.tokens),
        words.gettext("Its cost at API prices: ${dollars:.2f}", dollars=usage.dollars),
    ]
    names = {
        "five_hour": words.gettext("Five-hour limit"),
        "seven_day": words.gettext("Weekly limit"),
    }
    for key, name in names.items():
        if (window := usage.windows.get(key)) and window.resets_at > time.time():
            line = words.gettext(
                "{name}: {percent:.0f}% used, resets {when}",
                name=name,
                percent=window.used_percentage,
                when=f"{home.local(window.resets_at):%Y-%m-%d %H:%M}",
            )
            lines.append(line)
    return Reply("\n".join(lines))


COMMAND = Command(run, lambda words: words.gettext("Tokens, cost and plan usage"))
