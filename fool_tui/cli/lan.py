"""`fool host` and `fool join`: open a LAN game, and take a seat in one or watch it."""

import argparse
import json
from functools import partial

from engine import SetupError
from engine.setup import BOT_LEVELS, DEFAULT_LEVEL, MAX_PLAYERS, MIN_PLAYERS
from fool_tui.cli import options
from fool_tui.cli.front_ends import open_app, play_at
from fool_tui.lan.addresses import DEFAULT_PORT, parse_address
from fool_tui.storage.settings import Settings
from fool_tui.table.commands import AddBot
from fool_tui.table.roster import DEFAULT_NAME, Roster, usual_name


def configure_host(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "example: fool host --name Ann --seats 4 --bots 1"
    _add_name(parser)
    options.add_seats(parser, "room for one guest")
    options.add_number(parser, "--bots", range(MAX_PLAYERS), "bots in the last seats", default=0)
    parser.add_argument(
        "--level",
        type=options.word,
        choices=BOT_LEVELS,
        default=DEFAULT_LEVEL,
        help=f"the bots' level (default: {DEFAULT_LEVEL})",
    )
    options.add_listen(parser, f"port {DEFAULT_PORT} on every interface")
    parser.add_argument("--code", help="what the others must know to join (default: three words)")
    parser.add_argument(
        "--no-announce", action="store_true", help="keep the game out of the network's lists"
    )
    parser.add_argument(
        "--hints", action="store_true", help="let every player see winning chances during play"
    )
    options.add_board_and_rules(parser)
    options.add_clock(parser)
    options.add_games(parser)
    options.add_save(parser)
    options.add_front_ends(parser)


async def run_host(args: argparse.Namespace) -> None:
    from fool_tui.lan.net.interfaces import useful_addresses
    from fool_tui.lan.play import host_game

    seats = args.seats or min(MIN_PLAYERS + args.bots, MAX_PLAYERS)
    if args.bots >= seats:
        raise SetupError(f"--bots {args.bots} leaves you no seat among {seats}; add --seats")
    board, rules = options.board_from(args), options.rules_from(args)
    roster = Roster((None,) * seats, board, rules, args.hints, clock=args.clock)
    room = await host_game(
        _name_from(args),
        roster,
        listen=options.listen_from(args, DEFAULT_PORT),
        code=args.code,
        announce=not args.no_announce,
        save=args.save,
    )
    for seat in range(seats - args.bots, seats):
        await room.do(AddBot(args.level, seat))
    if args.json:
        listen = room.credentials.listen
        address = listen._replace(host=useful_addresses(listen.host)[0].host)
        print(json.dumps({"listening": str(address), "code": room.credentials.code}), flush=True)
    await play_at(room, args)


def configure_join(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "example: fool join 192.168.1.5 --name Bob --code moon-tower-tiger"
    parser.add_argument(
        "address",
        nargs="?",
        metavar="HOST:PORT",
        help=f"a name, IPv4 or IPv6; the usual port is {DEFAULT_PORT} (default: an announced game)",
    )
    _add_name(parser)
    parser.add_argument("--code", help="the code that the opener's screen shows")
    parser.add_argument(
        "--watch", action="store_true", help="take no seat; works through any player, at any time"
    )
    options.add_listen(parser, "any free port")
    options.add_games(parser)
    options.add_save(parser)
    options.add_front_ends(parser)


async def run_join(args: argparse.Namespace) -> None:
    from fool_tui.lan.play import JoinRequest, join_announced, join_game

    address = None if args.address is None else parse_address(args.address)
    request = JoinRequest(
        _name_from(args), args.code, args.watch, options.listen_from(args), args.save
    )
    if options.front_end(args) == "app" and (address is None or args.code is None):
        from fool_tui.ui.room.lan_join import JoinScreen

        await open_app(lambda: JoinScreen(request, args.address or ""), args)
        return
    if args.code is None:
        raise SetupError("joining needs --code, with the code that the opener's screen shows")
    if address:
        room = await join_game(address, request)
    else:
        room = await join_announced(request, None if args.json else partial(print, flush=True))
    await play_at(room.game or room, args)


def _add_name(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--name", help="your name at the table (the app remembers the last one)")


def _name_from(args: argparse.Namespace) -> str:
    """Only the app remembers a name, so that a script's result doesn't depend on the settings."""
    if args.name is not None:
        return str(args.name)
    return usual_name(Settings.load()) if options.front_end(args) == "app" else DEFAULT_NAME
