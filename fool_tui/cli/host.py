"""`fool host`: open a LAN game."""

import argparse
import asyncio
import json

from engine import SetupError
from engine.setup import BOT_LEVELS, DEFAULT_LEVEL, MAX_PLAYERS, MIN_PLAYERS
from fool_tui.cli import lan_options, options
from fool_tui.cli.front_ends import play_at
from fool_tui.lan.addresses import DEFAULT_PORT
from fool_tui.table.commands import AddBot
from fool_tui.table.roster import Roster


def configure_host(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "example: fool host --name Ann --seats 4 --bots 1"
    lan_options.add_name(parser)
    parser.add_argument(
        "--seats",
        type=options.number_in(range(MIN_PLAYERS, MAX_PLAYERS + 1)),
        metavar="N",
        help="seats at the table, yours and the bots' included (default: room for one guest)",
    )
    parser.add_argument(
        "--bots",
        type=options.number_in(range(MAX_PLAYERS)),
        default=0,
        metavar="N",
        help="bots in the last seats",
    )
    parser.add_argument(
        "--level",
        type=options.word,
        choices=BOT_LEVELS,
        default=DEFAULT_LEVEL,
        help=f"the bots' level (default: {DEFAULT_LEVEL})",
    )
    lan_options.add_listen(parser, f"port {DEFAULT_PORT} on every interface")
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


def run_host(args: argparse.Namespace) -> int:
    asyncio.run(_host(args))
    return 0


async def _host(args: argparse.Namespace) -> None:
    from fool_tui.lan.net.interfaces import useful_addresses
    from fool_tui.lan.play import host_game

    seats = args.seats or min(MIN_PLAYERS + args.bots, MAX_PLAYERS)
    if args.bots >= seats:
        raise SetupError(f"--bots {args.bots} leaves you no seat among {seats}; add --seats")
    board, rules = options.board_from(args), options.rules_from(args)
    roster = Roster((None,) * seats, board, rules, args.hints, clock=args.clock)
    room = await host_game(
        lan_options.name_from(args),
        roster,
        listen=lan_options.listen_from(args, DEFAULT_PORT),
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
