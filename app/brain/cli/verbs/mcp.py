from pathlib import Path

import click

from brain.cli import startup
from brain.cli.vault import open_vault, vault_option


@click.command("mcp")
@click.option("--read-only", is_flag=True, help="Offer only searching and reading.")
@vault_option
def command(read_only: bool, vault: Path | None) -> None:
    """Serve the vault's tools to an MCP client. It uses standard input and output."""
    import asyncio

    from brain.agent.tools.base import ToolContext
    from brain.agent.tools.stdio import serve
    from brain.store.changesets import changeset_for
    from brain.vault.journal import owner

    startup.collect_garbage()
    home = open_vault(vault)

    def new_context() -> ToolContext:
        return home.tool_context(home.writer(changeset_for("mcp", home.clock), owner()))

    home.index.watch()
    asyncio.run(serve(new_context, read_only=read_only))
