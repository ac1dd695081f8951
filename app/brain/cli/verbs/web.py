import click

from brain.cli.common import open_home
from brain.errors import BrainError


@click.command("web")
@click.option("--local", is_flag=True, help="Link to loopback, for an SSH tunnel, despite WEB_URL.")
@click.option("--token", metavar="NAME", help="Print a new token that can only capture.")
@click.option("--list", "is_list", is_flag=True, help="List the signed-in browsers and the tokens.")
@click.option("--revoke", metavar="ID", help="End one of those, or `all`.")
def command(local: bool, token: str | None, is_list: bool, revoke: str | None) -> None:
    """Print a one-time link that signs a browser in to the web app."""
    from brain.sign_ins import LINK_MINUTES, Kind
    from brain.store import Bell
    from brain.store.origin import ANY_TERMINAL
    from brain.text import printable

    if is_list + (token is not None) + (revoke is not None) > 1:
        raise click.UsageError("Give only one of --list, --token and --revoke.")
    home = open_home()
    sign_ins = home.sign_ins
    if revoke is not None:
        if not (count := sign_ins.revoke(revoke, ANY_TERMINAL)) and revoke != "all":
            raise BrainError(f"Nothing has the id {revoke}. See `brain web --list`.")
        click.echo(f"Revoked: {count}.")
    elif is_list:
        if not (visible := sign_ins.visible_to(ANY_TERMINAL)):
            click.echo("Nobody is signed in, and there is no token.", err=True)
        for each in visible:
            used = f"{home.clock.local(each.used_at):%Y-%m-%d}"
            click.echo(f"{each.id}  {each.kind:7}  {used}  {printable(sign_ins.title(each))}")
    elif token is not None:
        click.echo(sign_ins.issue(Kind.TOKEN, ANY_TERMINAL, token))
    else:
        if not (home.settings.is_server or home.store.has_listener(Bell.SESSION)):
            click.echo("Second Brain is not running. Start it with `brain run`.", err=True)
        if home.settings.is_server and (local or not home.settings.web_url):
            port = sign_ins.port
            click.echo(f"First, on your computer: ssh -NL {port}:127.0.0.1:{port} SERVER", err=True)
        click.echo(f"Open this within {LINK_MINUTES} minutes. It works once.", err=True)
        click.echo(sign_ins.link(ANY_TERMINAL, sign_ins.local_url if local else None))
