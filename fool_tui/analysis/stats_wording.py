"""The records in words, for the printed report, the plain menu and the app alike."""

import time
from collections.abc import Iterator

from engine import FoolError
from engine.cards import ARCANA
from engine.errors import quote
from engine.text import fold_name, look_alike
from fool_tui.analysis.stats import ANALYSED_EACH, Stats, Tally, Way, rank
from fool_tui.words.phrases import counted, listed, luck_in_words
from fool_tui.words.player_page import PlayerPage

WAYS: dict[Way, str] = {"classic": "Classic", "free_will": "Free will"}
NO_RECORDS = "No records yet. Finish a game, and they begin."
PRACTICE = "Practice doesn't count: branches, --start, --seed, and computer dice taken back."
LUCK = f"Dice and mistakes are judged over the last {ANALYSED_EACH} games."
_MISTAKES = ((0.01, "none"), (0.1, "slight"), (0.4, "costly"))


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


def page_of(name: str, tally: Tally) -> PlayerPage:
    """A fact with nothing to say is left out. Of the rivals, people come first, and then bots."""
    facts = []
    if tally["best_streak"]:
        now = f"{tally['streak']} now, " if tally["streak"] else ""
        facts.append(("Streak", f"{now}{counted(tally['best_streak'], 'win')} at best"))
    if quickest := tally["quickest_win"]:
        day = time.strftime("%Y-%m-%d", time.localtime(quickest["started"]))
        facts.append(("Quickest win", f"turn {quickest['turns']}, on {day}"))
    if tally["luck"] is not None and tally["mistakes"] is not None:
        facts.append(("Dice", luck_in_words(tally["luck"])))
        facts.append(("Mistakes", mistakes_in_words(tally["mistakes"])))
    bots = ((f"{level} bots", score) for level, score in tally["against_bots"].items())
    rivals = [*tally["against"].items(), *bots]
    return PlayerPage(name, tally["games"], tally["wins"], tally["last_games"], facts, rivals)


def mistakes_in_words(cost: float) -> str:
    """`cost` is the chance of winning that they gave away in an average game."""
    return next((word for below, word in _MISTAKES if cost < below), "grave")


def pages_of(stats: Stats, name: str) -> list[tuple[str, PlayerPage]]:
    """A page for each way that this player has played, with its title."""
    player = stats["players"][name]
    played = (way for way in WAYS if player[way]["games"])
    return [(WAYS[way], page_of(name, player[way])) for way in played]


def cards_met(tally: Tally) -> str:
    return f"{len(tally['cards'])} of {len(ARCANA)}"


def left_out(stats: Stats) -> str:
    games, practice = counted(stats["games"], "game"), counted(stats["practice"], "practice game")
    return f"{games}; {practice} left out" if stats["practice"] else games


def overview_prose(stats: Stats) -> Iterator[str]:
    if not stats["players"]:
        yield NO_RECORDS
    for way, title in WAYS.items():
        for name, tally in standings(stats, way):
            yield f"{title}: {name} has won {page_of(name, tally).won}."
    if stats["practice"]:
        yield f"{left_out(stats)}. {PRACTICE}"


def player_prose(stats: Stats, name: str) -> Iterator[str]:
    for title, page in pages_of(stats, name):
        first, *rest = page.prose()
        yield from (f"{title}: {first}", *rest)
    player = stats["players"][name]
    missing = [card.name for card in ARCANA if card.name not in player["cards"]]
    wanted = f"Still to meet: {listed(missing)}." if missing else "The whole deck."
    yield f"Cards met: {cards_met(player)}. {wanted}"
