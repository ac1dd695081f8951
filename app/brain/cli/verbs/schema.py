from pathlib import Path

import click

from brain.cli.vault import open_vault, say, vault_option


@click.command("schema")
@click.option("--write", is_flag=True, help="Save it as schema.json, if the vault has none.")
@vault_option
def command(write: bool, vault: Path | None) -> None:
    """Draft a schema from the cards that the vault has, and print it."""
    from brain.memory.upkeep.schema_draft import draft
    from brain.store.changesets import changeset_for
    from brain.vault.journal import UPKEEP
    from brain.vault.layout import SCHEMA

    home = open_vault(vault)
    text = draft(home.index).model_dump_json(indent=2, exclude_unset=True)
    if write:
        writer = home.writer(changeset_for("schema", home.clock), UPKEEP)
        text = "Created " + writer.create(SCHEMA, f"{text}\n") + "."
    say(text)
