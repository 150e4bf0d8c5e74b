"""The records in words, for the printed report, the plain menu and the app alike."""

import time
from collections.abc import Iterator
from typing import Literal

from engine import FoolError
from engine.cards import ARCANA
from engine.errors import quote
from engine.text import fold_name, look_alike
from fool_tui.analysis.stats import ANALYSED_EACH, Score, Stats, Tally, rank
from fool_tui.words.phrases import counted, listed, points

Way = Literal["classic", "free_will"]

WAYS: dict[Way, str] = {"classic": "Classic", "free_will": "Free will"}
NO_RECORDS = "No records yet. Finish a game, and they begin."
PRACTICE = "Practice doesn't count: branches, --start, --seed, and computer dice taken back."
LUCK = f"Luck and mistakes are in points of winning chance, over the last {ANALYSED_EACH} games."


def standings(stats: Stats, way: Way) -> list[tuple[str, Tally]]:
    """Those who have played this way, best first."""
    tallies = ((name, player[way]) for name, player in stats["players"].items())
    return sorted((each for each in tallies if each[1]["games"]), key=lambda each: rank(*each))


def find_player(stats: Stats, typed: str) -> str:
    """The name as the records spell it, or a FoolError."""
    names = list(stats["players"])
    for same in (lambda name: fold_name(name) == fold_name(typed), lambda n: look_alike(n, typed)):
        if found := next(filter(same, names), None):
            return found
    known = f"; there are records for {', '.join(names[:10])}" if names else ""
    raise FoolError(f"no finished game counts for {quote(typed.strip())}{known}")


def won(tally: Tally) -> str:
    return f"{tally['wins']:,} of {tally['games']:,} ({tally['wins'] / tally['games']:.0%})"


def luck(tally: Tally) -> str:
    return "-" if tally["luck"] is None else points(tally["luck"])


def mistakes(tally: Tally) -> str:
    return "-" if tally["mistakes"] is None else f"{100 * tally['mistakes']:.1f}"


def facts(tally: Tally) -> Iterator[tuple[str, str]]:
    """Each fact's label and words. One with nothing to say is left out."""
    if tally["best_streak"]:
        now = f"{tally['streak']} now, " if tally["streak"] else ""
        yield "Streak", f"{now}{counted(tally['best_streak'], 'win')} at best"
    if quickest := tally["quickest_win"]:
        day = time.strftime("%Y-%m-%d", time.localtime(quickest["started"]))
        yield "Quickest win", f"turn {quickest['turns']}, on {day}"
    if tally["analysed"]:
        yield "Luck", f"{luck(tally)} points a game"
        yield "Mistakes", f"{mistakes(tally)} points a game"


def rivals(tally: Tally) -> list[tuple[str, Score]]:
    """People first, and then each level of bot."""
    bots = ((f"{level} bots", score) for level, score in tally["against_bots"].items())
    return [*tally["against"].items(), *bots]


def cards_met(tally: Tally) -> str:
    return f"{len(tally['cards'])} of {len(ARCANA)}"


def cards_wanted(tally: Tally) -> str:
    missing = [card.name for card in ARCANA if card.name not in tally["cards"]]
    return f"Still to meet: {listed(missing)}." if missing else "The whole deck."


def left_out(stats: Stats) -> str:
    games, practice = counted(stats["games"], "game"), counted(stats["practice"], "practice game")
    return f"{games}; {practice} left out" if stats["practice"] else games


def overview_prose(stats: Stats) -> Iterator[str]:
    if not stats["players"]:
        yield NO_RECORDS
    for way, title in WAYS.items():
        for name, tally in standings(stats, way):
            yield f"{title}: {name} has won {won(tally)}."
    if stats["practice"]:
        yield f"{left_out(stats)}. {PRACTICE}"


def player_prose(stats: Stats, name: str) -> Iterator[str]:
    player = stats["players"][name]
    for way, title in WAYS.items():
        if (tally := player[way])["games"]:
            yield f"{title}: {name} has won {won(tally)}."
            yield from (f"{label}: {words}." for label, words in facts(tally))
            for rival, score in rivals(tally):
                games = counted(score["games"], "game")
                yield f"Against {rival}: {score['wins']} to {score['losses']} in {games}."
    yield f"Cards met: {cards_met(player)}. {cards_wanted(player)}"
