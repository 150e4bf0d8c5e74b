"""`fool join`: take a seat in a LAN game, or watch it."""

import argparse
import asyncio
import contextlib
from typing import TYPE_CHECKING

from engine import SetupError
from fool_tui.cli import lan_options, options
from fool_tui.cli.front_ends import play_at
from fool_tui.lan.addresses import DEFAULT_PORT, parse_address
from fool_tui.lan.errors import LanError

if TYPE_CHECKING:
    from fool_tui.lan.play import JoinRequest
    from fool_tui.lan.room.guest import Guest


def configure_join(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "example: fool join 192.168.1.5 --name Bob --code moon-tower-tiger"
    parser.add_argument(
        "address",
        nargs="?",
        metavar="HOST:PORT",
        help=f"a name, IPv4 or IPv6; the usual port is {DEFAULT_PORT} (default: an announced game)",
    )
    lan_options.add_name(parser)
    parser.add_argument("--code", help="the code that the opener's screen shows")
    parser.add_argument(
        "--watch", action="store_true", help="take no seat; works through any player, at any time"
    )
    lan_options.add_listen(parser, "any free port")
    options.add_games(parser)
    options.add_save(parser)
    options.add_front_ends(parser)


def run_join(args: argparse.Namespace) -> int:
    asyncio.run(_join(args))
    return 0


async def _join(args: argparse.Namespace) -> None:
    from fool_tui.lan.play import JoinRequest, join_game

    address = None if args.address is None else parse_address(args.address)
    request = JoinRequest(
        lan_options.name_from(args), args.code, args.watch, lan_options.listen_from(args), args.save
    )
    if options.front_end(args) == "app" and (address is None or args.code is None):
        from fool_tui.ui.launch import show
        from fool_tui.ui.room.lan_join import JoinScreen

        await show(lambda: JoinScreen(request, args.address or ""), options.speed_from(args))
        return
    if args.code is None:
        raise SetupError("joining needs --code, with the code that the opener's screen shows")
    room = await (join_game([address], request) if address else _join_announced(request, args))
    await play_at(room.game or room, args)


async def _join_announced(request: "JoinRequest", args: argparse.Namespace) -> "Guest":
    """Try the code on each announced game. A failed try doesn't reveal the code."""
    from fool_tui.lan.net.discovery import announced_games
    from fool_tui.lan.net.interfaces import permission_advice
    from fool_tui.lan.play import join_game

    problem = LanError(
        "no game is announced on this network; give the address that its opener sees"
        + permission_advice()
    )
    async with contextlib.aclosing(announced_games(request.listen)) as games:
        async for game in games:
            if not args.json:
                print(f"Found {game.title}, at {game.addresses[0]}.", flush=True)
            try:
                return await join_game(game.addresses, request)
            except LanError as error:
                problem = error
    raise problem
