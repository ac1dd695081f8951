from pathlib import Path

import click

from brain.cli.vault import open_vault, vault_option


@click.command("mcp")
@click.option("--read-only", is_flag=True, help="Offer only searching and reading.")
@vault_option
def command(read_only: bool, vault: Path | None) -> None:
    """Serve the vault's tools to an MCP client, over standard input and output."""
    import asyncio

    from brain.agent.tools.stdio import serve

    asyncio.run(serve(open_vault(vault), read_only=read_only))
