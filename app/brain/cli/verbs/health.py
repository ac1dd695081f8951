from pathlib import Path

import click

from brain.cli.vault import json_option, open_vault, say, say_first, say_json, vault_option


@click.command("health")
@json_option
@vault_option
def command(as_json: bool, vault: Path | None) -> None:
    """Score the vault out of 100, and list what costs points. It changes no note."""
    from brain.memory.upkeep import health
    from brain.memory.upkeep.health_history import record_score

    home = open_vault(vault)
    found = health.check(home.index)
    history = record_score(home.store, found.score)
    if as_json:
        return say_json(vars(found) | {"history": history})
    say(f"Health: {found.score} of 100, over {found.notes} notes")
    say(", ".join(f"{part} {won}/{health.POINTS[part]}" for part, won in found.points.items()))
    if len(history) > 1:
        say("Trend: " + " → ".join(map(str, list(history.values())[-7:])))
    say_first("Broken links", [f"{path} → {target}" for path, target in found.broken_links])
    say_first("Orphans", found.orphans)
    say_first("Cards that break the schema", [f"{path}: {why}" for path, why in found.invalid])
    return say_first("Skipped by upkeep", [f"{path}: {why}" for path, why in found.skipped])
