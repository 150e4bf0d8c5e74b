"""`fool play`, `daily`, `party`, `resume` and `rematch`: a game on this terminal."""

import argparse
import asyncio
from dataclasses import replace
from datetime import date
from pathlib import Path

from engine import Player, Setup, SetupError
from engine.board import FIRST_TILE, LAST_TILE
from engine.errors import quote
from engine.setup import BOT_LEVELS, DEFAULT_LEVEL, MAX_PLAYERS, MIN_PLAYERS
from engine.text import check_new_name, fold_name
from fool_tui.cli import options
from fool_tui.cli.front_ends import play_at
from fool_tui.cli.streams import StatusLine, complain
from fool_tui.lan.addresses import WEB_PORT, parse_address
from fool_tui.library.daily import open_daily
from fool_tui.library.games import find_latest, latest_finished
from fool_tui.resuming import resume_game
from fool_tui.storage.errors import FileError, SaveError, show_path
from fool_tui.storage.game_file import GameFile, write_game
from fool_tui.storage.home import is_bundled, party_path
from fool_tui.storage.recording import Recording, read_game
from fool_tui.storage.records import SEEDS, Header
from fool_tui.storage.settings import Settings
from fool_tui.storage.titles import find_game, save_path
from fool_tui.table.daily import FIRST_DAY, daily_number
from fool_tui.table.home import begin, home_place
from fool_tui.table.roster import DEFAULT_NAME, Roster, usual_name, with_bots


def configure_play(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "example: fool play --players Ann,Bob --bots 1 --rule ending=exact"
    _add_game(parser, "you and one bot")


def _add_game(parser: argparse.ArgumentParser, by_default: str) -> None:
    parser.add_argument(
        "--players",
        metavar="NAME,NAME",
        help=f'the people at this terminal, in seat order; "" for none (default: {by_default})',
    )
    options.add_number(parser, "--bots", range(MAX_PLAYERS + 1), "bots, after the people's seats")
    parser.add_argument(
        "--level",
        metavar="LEVEL[,LEVEL]",
        help=f"for all bots, or one for each: {', '.join(BOT_LEVELS)} (default: {DEFAULT_LEVEL})",
    )
    parser.add_argument(
        "--dice",
        type=options.word,
        choices=["computer", "manual"],
        default="computer",
        help="manual: throw real dice, and type the faces",
    )
    options.add_number(parser, "--seed", SEEDS, "the same seed and choices give the same game")
    parser.add_argument(
        "--start",
        action="append",
        default=[],
        metavar="NAME=TILE,...",
        help=f"start tiles, for a handicap or to try a position; {LAST_TILE} starts homeward",
    )
    parser.add_argument("--no-undo", action="store_true", help="allow no take-backs")
    options.add_clock(parser)
    options.add_games(parser)
    options.add_board_and_rules(parser)
    options.add_save(parser)
    options.add_front_ends(parser)


async def run_play(args: argparse.Namespace) -> None:
    players = _players(args, args.players)
    if len(players) < MIN_PLAYERS:
        raise SetupError(
            f"a game takes {MIN_PLAYERS} to {MAX_PLAYERS} players, not {len(players)}; "
            "name more with --players, or add --bots"
        )
    names, starts = [player.name for player in players], _starts(args)
    for name in starts.keys() - map(fold_name, names):
        raise SetupError(f"--start names {quote(name)}, but the players are {', '.join(names)}")
    players = [replace(p, start=starts.get(fold_name(p.name), p.start)) for p in players]
    setup = Setup(players, options.board_from(args), options.rules_from(args))
    header = Header(setup, args.dice, args.seed, clock=args.clock, take_backs=not args.no_undo)
    await play_at(begin(header, args.save), args)


def configure_daily(parser: argparse.ArgumentParser) -> None:
    parser.epilog = f"example: fool daily --date {FIRST_DAY} --plain"
    parser.add_argument(
        "--date", type=_day, metavar="YYYY-MM-DD", help="that day's game (default: today's)"
    )
    options.add_front_ends(parser)


def _day(text: str) -> date:
    try:
        return date.fromisoformat(text.strip())
    except ValueError:
        problem = f"needs a day such as {FIRST_DAY}, not {quote(text)}"
        raise argparse.ArgumentTypeError(problem) from None


def run_daily(args: argparse.Namespace) -> None:
    with StatusLine() as status:
        file = open_daily(daily_number(args.date), status.say)
    asyncio.run(play_at(home_place(file), args))


def configure_party(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "example: fool party --seats 4 --players Ann --rule move=either"
    options.add_seats(parser, "6 in the app, and otherwise the fewest that seat a phone")
    options.add_listen(parser, f"port {WEB_PORT} on every interface")
    options.add_public_url(parser)
    _add_game(parser, "none")


async def run_party(args: argparse.Namespace) -> None:
    from fool_tui.web.party import Party

    players = _players(args, args.players or "")
    fewest = max(len(players) + 1, MIN_PLAYERS)
    seats = args.seats or (MAX_PLAYERS if options.front_end(args) == "app" else fewest)
    if fewest > min(seats, MAX_PLAYERS):
        raise SetupError(f"{len(players)} players here leave no seat for a phone; see --seats")
    roster = Roster((None,) * seats, options.board_from(args), options.rules_from(args), hints=True)
    roster = replace(roster, dice=args.dice, seed=args.seed, clock=args.clock)
    for seat, player in enumerate(players):
        roster = roster.with_player(seat + seats - len(players) if player.bot else seat, player)
    host, listen = usual_name(Settings.load()), options.listen_from(args, WEB_PORT)
    room = await Party.open(host, roster, listen, args.public_url, args.save, _starts(args))
    await play_at(room, args)


def _players(args: argparse.Namespace, people: str | None) -> list[Player]:
    names = [DEFAULT_NAME] if people is None else options.split_list(people)
    levels = options.split_list(options.word(args.level or DEFAULT_LEVEL))
    bots = args.bots
    if bots is None:
        bots = len(levels) if args.level or people is None else 0
    if len(levels) not in (1, bots):
        raise SetupError(
            f"--level names {len(levels)} levels for {bots} bots; give one, or one each"
        )
    for seat, name in enumerate(names):
        check_new_name(Player(name).name, names[:seat])
    return with_bots(map(Player, names), levels * bots if len(levels) == 1 else levels)


def _starts(args: argparse.Namespace) -> dict[str, int]:
    """Start tiles, by folded name."""
    starts = {}
    for item in (item for text in args.start for item in options.split_list(text)):
        name, _, tile = (part.strip() for part in item.rpartition("="))
        if not name or not tile.isdecimal() or len(tile) > 9:
            raise SetupError(
                f"--start needs NAME=TILE, with a tile from {FIRST_TILE} to {LAST_TILE}, "
                f"not {quote(item)}"
            )
        starts[fold_name(name)] = Player(name, start=int(tile)).start
    return starts


def configure_resume(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "example: fool resume friday.fool --plain"
    options.add_game(parser, "the latest unfinished game")
    parser.add_argument(
        "--save",
        type=save_path,
        metavar="FILE",
        help="go on in this new file, and leave the old one as it is; never overwrites",
    )
    options.add_listen(parser, "in a LAN game or a party, where you were before")
    parser.add_argument(
        "--peer",
        action="append",
        default=[],
        metavar="HOST:PORT",
        help="in a LAN game, another player's new address; may be repeated",
    )
    options.add_games(parser)
    options.add_front_ends(parser)


def run_resume(args: argparse.Namespace) -> None:
    path = _last_unfinished() if args.file is None else find_game(args.file)
    recording = read_game(path)
    listen, peers = options.listen_from(args), [parse_address(text) for text in args.peer]
    is_party = party_path(recording.header.id).exists()
    if (peers or (listen and not is_party)) and not recording.header.over_lan:
        raise SetupError(f"--listen and --peer are for LAN games, and {show_path(path)} is not one")
    file = _open(path, recording, args.save)
    if recording.problem:
        complain(f"{show_path(path)}: {recording.problem}; going on from there")

    async def play_on() -> None:  # not sooner, since Ctrl-C stops a coroutine only where it waits
        await play_at(await resume_game(file, listen, peers), args)

    asyncio.run(play_on())


def _last_unfinished() -> Path:
    with StatusLine() as status:
        game, problems = find_latest(status.say, only_free=False)
    for problem in problems:
        complain(problem)
    if game is None:
        raise FileError(
            "there is no unfinished game to resume; name a file, or start with 'fool play'"
        )
    return game.path


def _open(path: Path, recording: Recording, new: Path | None) -> GameFile:
    if new is not None:
        write_game(new, recording.records)
        return GameFile.open(new)
    if recording.damaged:
        raise FileError(
            f"{show_path(path)}: {recording.problem}; "
            "add '--save NEW' to go on with the sound part in a new file"
        )
    if is_bundled(path):
        return GameFile.read_only(path)
    try:
        return GameFile.open(path)
    except SaveError as error:
        if recording.outcome is not None:
            return GameFile.read_only(path)
        raise SaveError(f"{error}; add '--save NEW' to go on in a new file") from error


def configure_rematch(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "example: fool rematch friday --save saturday.fool"
    options.add_game(parser, "the latest game that was finished at home")
    options.add_save(parser)
    options.add_front_ends(parser)


def run_rematch(args: argparse.Namespace) -> None:
    path = _last_finished() if args.file is None else find_game(args.file)
    recording = read_game(path)
    if recording.header.over_lan:
        raise FileError(f"{show_path(path)} is a LAN game; ask for its rematch after 'fool resume'")
    if recording.outcome is None:
        raise FileError(f"{show_path(path)} is not finished; go on with 'fool resume'")
    asyncio.run(play_at(begin(Roster.rematch(recording).header(), args.save), args))


def _last_finished() -> Path:
    with StatusLine() as status:
        if game := latest_finished(status.say):
            return game.path
    raise FileError("no game has been finished at home; name a file, or start with 'fool play'")
