"""The menu, in prose."""

from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any

from engine import CLASSIC, FoolError, HouseRules, Player, Refusal, Setup
from engine.errors import quote
from engine.setup import DEFAULT_LEVEL, MAX_PLAYERS, MIN_PLAYERS
from engine.text import check_new_name
from fool_tui.library.daily import open_daily
from fool_tui.library.games import find_latest, glance
from fool_tui.lines.channel import Channel, with_progress
from fool_tui.lines.replay import browse
from fool_tui.resuming import resume_game
from fool_tui.storage.game_file import GameFile
from fool_tui.storage.records import Header
from fool_tui.storage.toml_file import plain_word
from fool_tui.table.answers import split_list
from fool_tui.table.daily import daily_number
from fool_tui.table.home import begin, home_place
from fool_tui.table.place import Place
from fool_tui.table.roster import DEFAULT_NAME, with_bots
from fool_tui.words.phrases import listed, sentence
from fool_tui.words.rules import rule_sections, section_lines


async def choose_game(channel: Channel) -> Place[Any] | None:
    """The table to play at, or None to leave."""
    channel.send(
        "Fool's Journey, a tarot race game by NotBored.",
        "For house rules, real dice and network games, see 'fool --help'.",
    )
    entries: dict[str, tuple[str, Callable[[], Awaitable[Place[Any] | None]]]] = {}
    latest = glance()
    channel.send(*(f"{sentence(problem)}." for problem in (latest.problems if latest else ())))
    if latest and (game := latest.game):
        label = f"Continue: {listed(game.players)}, in turn {game.turns}."
        entries["continue"] = (label, lambda: resume_game(GameFile.open(game.path)))
    entries["play"] = ("Play: you and one bot.", _quick_game)
    entries["new"] = ("New game: choose who plays.", lambda: _new_game(channel))
    entries["replays"] = ("Replays.", lambda: browse(channel))
    entries["rules"] = ("Rules.", lambda: _rules(channel))
    entries["records"] = ("Records.", lambda: _records(channel))
    entries["daily"] = ("Daily journey: the same game for everyone today.", lambda: _daily(channel))
    if latest is None:  # too many games are new to the index for the menu to wait
        entries["continue"] = ("Continue: look for an unfinished game.", lambda: _search(channel))
    words = [*entries, "quit"]
    spellings = {"": words[0], "q": "quit"} | {str(n): word for n, word in enumerate(words, 1)}
    while not channel.ended or channel.lines:
        labels = [*(label for label, _ in entries.values()), "Quit."]
        channel.send(*(f"{number}. {label}" for number, label in enumerate(labels, 1)))
        channel.send("Type a number, or press Enter for the first.")
        line = await channel.next_line()
        typed = "quit" if line is None else plain_word(line).removesuffix(" game")
        if (word := spellings.get(typed, typed)) == "quit":
            break
        if word in ("help", "?"):  # the menu is its own help
            continue
        try:
            if word not in entries:
                raise Refusal(f"{quote(word)} is not on the menu")
            if place := await entries[word][1]():
                return place
        except FoolError as error:
            channel.sorry(error)
    await channel.flush()
    return None


async def _search(channel: Channel) -> Place[Any]:
    game, problems = await with_progress(channel, find_latest)
    channel.send(*(f"{sentence(problem)}." for problem in problems))
    if game is None:
        raise Refusal("there is no unfinished game")
    return await resume_game(GameFile.open(game.path))


async def _daily(channel: Channel) -> Place[Any]:
    return home_place(await with_progress(channel, partial(open_daily, daily_number())))


async def _records(channel: Channel) -> None:
    from fool_tui.analysis import stats_wording as wording  # these load Rich
    from fool_tui.analysis.saved_stats import saved_stats

    stats, _ = await with_progress(channel, saved_stats)
    channel.send(*wording.overview_prose(stats))
    question = "Type a name for more about that player, or press Enter to go back."

    def find(line: str) -> str:
        return line.strip() and wording.find_player(stats, line)

    while stats["players"] and (name := await channel.ask(question, find)):
        channel.send(*wording.player_prose(stats, name))


async def _quick_game() -> Place[Any]:
    return begin(Header(Setup(with_bots([Player(DEFAULT_NAME)], [DEFAULT_LEVEL]))))


async def _new_game(channel: Channel) -> Place[Any] | None:
    question = f"Who plays here? Type names with commas between, or Enter for {DEFAULT_NAME}."
    if (people := await channel.ask(question, _people)) is None:
        return None
    allowed = range(max(MIN_PLAYERS - len(people), 0), MAX_PLAYERS - len(people) + 1)

    def count(line: str) -> int:
        if (text := line.strip() or str(allowed[0])) not in map(str, allowed):
            raise Refusal(f"there can be {allowed[0]} to {allowed[-1]} bots, not {quote(text)}")
        return int(text)

    question = f"How many bots? Type {allowed[0]} to {allowed[-1]}, or Enter for {allowed[0]}."
    bots = await channel.ask(question, count) if allowed[-1] else 0
    if bots is None:
        return None
    return begin(Header(Setup(with_bots(people, [DEFAULT_LEVEL] * bots))))


def _people(line: str) -> list[Player]:
    people = [Player(name) for name in split_list(line) or [DEFAULT_NAME]]
    if len(people) >= MIN_PLAYERS:
        Setup(people)  # so that too many names, or one name twice, are told now
    for seat, person in enumerate(people):
        check_new_name(person.name, (other.name for other in people[:seat]))
    return people


async def _rules(channel: Channel) -> None:
    for section in rule_sections(CLASSIC, HouseRules()):
        channel.send(*section_lines(section), "")
