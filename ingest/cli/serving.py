"""The review desk, and who may use it."""

import signal
import sys
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Context, Option

from ingest.cli.app import Folder, app, print_table, workspace
from ingest.errors import UsageError
from ingest.web.settings import Settings

if TYPE_CHECKING:
    from ingest.web.accounts import Accounts


@app.command()
def serve(
    context: Context,
    folder: Folder = None,
    port: Annotated[int, Option(min=0, max=65535, help="0 takes any free one.")] = Settings.port,
    host: Annotated[str, Option(help="The address to listen on. Any but loopback needs accounts.")] = Settings.host,
    url: Annotated[str | None, Option(help="The address that people use, such as https://ingest.example.edu.")] = None,
    user_header: Annotated[str | None, Option(help="The header in which a sign-on proxy names the user.")] = None,
    proxy: Annotated[str, Option(help="That proxy's IP address.")] = Settings.proxy,
    origins: Annotated[
        list[str] | None, Option("--allow-origin", help="A site whose pages may call the interfaces.")
    ] = None,
    query_seconds: Annotated[float, Option(min=0.1, help="The time limit of a query.")] = Settings.query_seconds,
    query_megabytes: Annotated[float, Option(min=0.001, help="The size limit of a result.")] = Settings.query_megabytes,
) -> None:
    """Serve the review pages at /, SPARQL at /sparql and reconciliation at /reconcile.

    Example: vivo-ingest serve --port 8000
    """
    from ingest.web.server import Server

    settings = Settings(host, port, url, user_header, proxy, origins or (), query_seconds, query_megabytes)
    server = Server(workspace(context, folder), settings)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    print(f"The review desk is at {server.entrance}  (Ctrl-C stops it)", flush=True)
    try:
        server.run()
    finally:
        server.close()


@app.command()
def account(
    context: Context,
    name: Annotated[str | None, Argument(help="The account to add or change. Without it, list them.")] = None,
    role: Annotated[
        str | None, Option(help="viewer, curator or administrator. Default: as it is, or curator for a new account.")
    ] = None,
    no_password: Annotated[
        bool, Option("--no-password", help="Ask for none: it stays as it is, or a sign-on proxy is used.")
    ] = False,
    remove: Annotated[bool, Option("--remove", help="Remove the account.")] = False,
    force: Annotated[bool, Option("--force", help="Demote or remove even the last administrator.")] = False,
    folder: Folder = None,
) -> None:
    """Add, change or remove an account of the review desk. A password is asked for, or read from standard input.

    Example: vivo-ingest account mquaye --role curator
    """
    from ingest.web.accounts import Accounts, Keep, LastAdministrator

    accounts = Accounts(workspace(context, folder).folders.state)
    if not name:
        return print_table(listed) if (listed := accounts.listed()) else print("There are no accounts.")
    keep = Keep.NOBODY if force else Keep.ADMINISTRATOR
    try:
        if remove:
            accounts.remove(name, keep)
            print(f"Removed {name}.")
        elif accounts.namesake(name) != name:
            _add_account(accounts, name, role or "curator", no_password)
        elif no_password:
            accounts.set_role(name, role or accounts.get(name)["role"], keep)
            print(f"{name} has the role {accounts.get(name)['role']}.")
        else:
            _reset_password(accounts, name, role)
    except LastAdministrator as refusal:
        raise UsageError(f"{refusal} If you mean to leave none, add --force.") from refusal
    return None


def _add_account(accounts: "Accounts", name: str, role: str, no_password: bool) -> None:
    from ingest.web.accounts import checked_role

    checked_role(role)  # both refusals come before a password is typed
    if taken := accounts.namesake(name):
        raise UsageError(f'There is an account "{taken}" already. To change it, spell its name just so.')
    accounts.add(name, role, None if no_password else _password())
    print(f"{name} has the role {role}. Everyone must sign in to this desk.")


def _reset_password(accounts: "Accounts", name: str, role: str | None) -> None:
    held = accounts.get(name)["role"]
    if role not in (None, held):
        raise UsageError(
            f"{name} has an account already, as {held}, and it was left as it is. "
            "To change the role, add --no-password. To set a new password, leave out --role."
        )
    accounts.set_password(name, _password())
    print(f"{name} has a new password, and keeps the role {held}.")


def _password() -> str:
    if sys.stdin.isatty():
        return str(typer.prompt("Password", hide_input=True, confirmation_prompt=True))
    return sys.stdin.readline().rstrip("\r\n")


@app.command()
def token(
    context: Context,
    name: Annotated[
        str | None, Argument(help="The system that it is for. Without it, list tokens and their use.")
    ] = None,
    per_minute: Annotated[int | None, Option(help="The most calls in a minute. Default: 600.")] = None,
    revoke: Annotated[bool, Option("--revoke", help="Revoke the token.")] = False,
    folder: Folder = None,
) -> None:
    """Make a token with which another system can query, reconcile and validate. It is printed only once.

    Example: vivo-ingest token openrefine --per-minute 120
    """
    from ingest.web.accounts import CALLS_PER_MINUTE, Accounts

    accounts = Accounts(workspace(context, folder).folders.state)
    if not name:
        return print_table(listed) if (listed := accounts.tokens()) else print("There are no tokens.")
    if revoke:
        accounts.revoke(name)
        return print(f"Revoked {name}.")
    return print(accounts.make_token(name, CALLS_PER_MINUTE if per_minute is None else per_minute))
