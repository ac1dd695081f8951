import os
import subprocess

import click

from brain.errors import BrainError


@click.command("login")
@click.option("--token", is_flag=True, help="Make a token that lasts a year, for MODEL_KEY.")
def command(token: bool) -> None:
    """Sign in to a Claude subscription, in Anthropic's own flow. A login lasts about a month."""
    from brain import settings
    from brain.agent.claude.launch import base_environment
    from brain.claude_binary import claude_binary
    from brain.clock import Clock
    from brain.commands.retry_all import retry_all
    from brain.store import Store

    loaded = settings.load()
    # On a server the state belongs to another user, and the wrapper runs `brain retry` as them.
    store = (
        Store(loaded.runtime_dir, loaded.socket_dir, Clock(loaded.tz))
        if loaded.agent_home.is_relative_to(loaded.runtime_dir)
        else None
    )
    loaded.agent_home.mkdir(mode=0o700, parents=True, exist_ok=True)
    env = base_environment(loaded) | {"TERM": os.environ.get("TERM", "dumb")}
    flow = ["setup-token"] if token else ["auth", "login"]
    if subprocess.call([claude_binary(), *flow], env=env, cwd=loaded.agent_home):
        raise BrainError("The login did not finish.")
    if token and loaded.is_server:
        click.echo("Put that token in brain_model_key with `make secrets`, then run `make deploy`.")
    elif token:
        click.echo("Save that token with `brain config set MODEL_KEY`, then restart `brain run`.")
    elif store:
        retry_all(store)
