"""`fool serve`: the SSH server."""

import argparse
import os

from engine import SetupError
from fool_tui.cli import options
from fool_tui.cli.front_ends import until_signalled
from fool_tui.server.limits import Limits
from fool_tui.storage.paths import typed_path

DEFAULT_PORT = 2222
_ANY_LIMIT = range(1, 1_000_001)
_LIMITS = {
    "max_connections": ("N", "connections at once; one address gets half of them"),
    "max_tables": ("N", "tables that are gathering players or in play"),
    "max_games": ("N", "finished games against bots to keep; no other is deleted"),
    "idle_timeout": ("SECONDS", "disconnect a guest who presses no key for so long"),
    "login_timeout": ("SECONDS", "the time that a connection has to log in"),
    "max_accounts": ("N", "names to keep; later guests play unrated"),
    "max_new_accounts": ("N", "new names that one address may take in a day"),
}


def configure_serve(parser: argparse.ArgumentParser) -> None:
    parser.epilog = (
        "Unless told otherwise, the server makes a password and prints it; FOOL_PASSWORD sets one. "
        "example: fool serve --listen 0.0.0.0:2222 --authorized-keys friends.pub"
    )
    parser.add_argument(
        "--listen",
        default=f"0.0.0.0:{DEFAULT_PORT}",
        metavar="HOST:PORT",
        help="where to listen; port 0 is any free one (default: %(default)s)",
    )
    who = parser.add_mutually_exclusive_group()
    who.add_argument(
        "--authorized-keys",
        type=typed_path,
        metavar="FILE",
        help="let in the holders of these public keys",
    )
    who.add_argument("--open", action="store_true", help="let in anyone")
    parser.add_argument(
        "--web", metavar="HOST:PORT", help="also serve the page, so that a link seats browsers"
    )
    options.add_public_url(parser)
    options.add_speed(parser)
    for name, (metavar, meaning) in _LIMITS.items():
        flag, default = f"--{name.replace('_', '-')}", getattr(Limits(), name)
        meaning = f"{meaning} (default: {default})"
        options.add_number(parser, flag, _ANY_LIMIT, meaning, default=default, metavar=metavar)


async def run_serve(args: argparse.Namespace) -> None:
    from fool_tui.lan.addresses import WEB_PORT, Address, parse_address
    from fool_tui.ssh.server import serve

    host, port = parse_address(args.listen, DEFAULT_PORT, listening=True)
    if args.public_url and not args.web:
        raise SetupError("--public-url is the address of the page; add --web HOST:PORT")
    serving = serve(
        Address(host or "0.0.0.0", port),
        Limits(*(getattr(args, name) for name in Limits._fields)),
        options.speed_from(args) or "normal",
        password=None if args.open else os.environ.get("FOOL_PASSWORD") or None,
        keys=args.authorized_keys and args.authorized_keys.absolute(),
        anyone=args.open,
        web=args.web and parse_address(args.web, WEB_PORT, listening=True),
        public_url=args.public_url,
    )
    await until_signalled(serving)
