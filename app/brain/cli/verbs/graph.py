from pathlib import Path

import click

from brain.cli.vault import open_vault, say, vault_option
from brain.errors import BrainError


@click.command("graph")
@click.argument("name", nargs=-1)
@click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    help="The file to write. By default it goes into RUNTIME_DIR.",
)
@vault_option
def command(name: tuple[str, ...], output: Path | None, vault: Path | None) -> None:
    """Draw the vault, or the note NAME's neighbours.

    The vault becomes one offline HTML page, and a note's neighbours a PNG.
    """
    home = open_vault(vault)
    suffix, what = (".png", "A note's neighbours") if name else (".html", "The whole vault")
    output = output or home.settings.runtime_dir / f"graph{suffix}"
    if output.suffix.lower() in {".md", ".png", ".html", ".jpg", ".svg", ".pdf"} - {suffix}:
        raise BrainError(f"{what} can only be drawn as {suffix}, so give the file that suffix.")
    if name:
        from brain.memory import links
        from brain.memory.picture.image import neighbourhood

        path = links.find(home.index, " ".join(name))
        neighbours = links.neighbours(home.index, path)
        content = neighbourhood(home.index, path, neighbours, home.clock.now())
    else:
        from brain.memory.picture.page import page

        content = page(home.index, home.i18n).encode()
    try:
        output.write_bytes(content)
    except OSError as error:
        raise BrainError(f"Cannot write {output}: {error.strerror}.") from error
    say(str(output.absolute()))
