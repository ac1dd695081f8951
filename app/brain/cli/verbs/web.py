import click

from brain.cli.common import open_home


@click.command("web")
@click.option("--local", is_flag=True, help="Link to loopback, for an SSH tunnel, despite WEB_URL.")
def command(local: bool) -> None:
    """Print a one-time link that signs a browser in to the web app."""
    from brain.sign_ins import LINK_MINUTES, Kind
    from brain.store.origin import ANY_TERMINAL

    sign_ins = open_home().sign_ins
    click.echo(f"Open this within {LINK_MINUTES} minutes. It works once.", err=True)
    url = sign_ins.local_url if local else sign_ins.url
    click.echo(f"{url}/sign-in/{sign_ins.issue(Kind.LINK, ANY_TERMINAL)}")
