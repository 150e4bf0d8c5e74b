"""The records in words, for the plain menu and the app, and as the table of `fool stats`."""

import time
from collections.abc import Iterator

from rich.text import Text

from engine import FoolError
from engine.cards import ARCANA
from engine.errors import quote
from engine.text import fold_name, look_alike
from fool_tui.analysis.printing import Ink, column, heading, paragraph
from fool_tui.analysis.stats import ANALYSED_EACH, Figures, Stats, Way, rank
from fool_tui.words.phrases import counted, listed, luck_in_words
from fool_tui.words.player_page import PlayerPage

WAYS: dict[Way, str] = {"classic": "Classic", "free_will": "Free will"}
NO_RECORDS = "No records yet. Finish a game, and they begin."
PRACTICE = "Practice doesn't count: branches, --start, --seed, and computer dice taken back."
LUCK = f"Dice and mistakes are judged over the last {ANALYSED_EACH} games."
_MISTAKES = ((0.01, "none"), (0.1, "slight"), (0.4, "costly"))
_NAME, _BAR = 16, 12
_MOST_PAIRS = 15
_COLUMNS = ("games", "wins", "", "streak", "quickest", "dice", "mistakes", "cards")
_WIDTHS = (6, 5, 5, 7, 9, 13, 9, 7)


def ranked_players(stats: Stats, way: Way) -> list[tuple[str, Figures]]:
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


def page_of(name: str, tally: Figures) -> PlayerPage:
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


def cards_met(tally: Figures) -> str:
    return f"{len(tally['cards'])} of {len(ARCANA)}"


def left_out(stats: Stats) -> str:
    games, practice = counted(stats["games"], "game"), counted(stats["practice"], "practice game")
    return f"{games}; {practice} left out" if stats["practice"] else games


def overview_prose(stats: Stats) -> Iterator[str]:
    if not stats["players"]:
        yield NO_RECORDS
    for way, title in WAYS.items():
        for name, tally in ranked_players(stats, way):
            yield f"{title}: {name} has won {page_of(name, tally).won}."
    if stats["practice"]:
        yield f"{left_out(stats)}. {PRACTICE}"


def player_prose(stats: Stats, name: str) -> Iterator[str]:
    player = stats["players"][name]
    for way, title in WAYS.items():
        if player[way]["games"]:
            page = page_of(name, player[way])
            first, *rest = page.prose()
            last = ", ".join("won" if won else "lost" for won in page.last_games)
            yield from (f"{title}: {first}", f"Last games: {last}.", *rest)
    missing = [card.name for card in ARCANA if card.name not in player["cards"]]
    wanted = f"Still to meet: {listed(missing)}." if missing else "The whole deck."
    yield f"Cards met: {cards_met(player)}. {wanted}"


def overview(stats: Stats, ink: Ink) -> Iterator[Text]:
    if not stats["players"]:
        yield Text(NO_RECORDS)
    else:
        yield Text.assemble(("Records", "bold"), (f"  {left_out(stats)}", "dim"))
    for way, title in WAYS.items():
        if players := ranked_players(stats, way):
            yield from heading(title)
            yield Text(_row("", _COLUMNS), "dim")
            for name, tally in players:
                yield Text(_row(name, _cells(tally, stats["players"][name])))
            yield from _pairs(players, ink)
    notes = [LUCK, "'fool stats NAME' shows more."] if stats["players"] else []
    notes += [PRACTICE] if stats["practice"] else []
    if notes:
        yield Text()
        yield from paragraph(" ".join(notes), style="dim")


def _cells(tally: Figures, overall: Figures) -> tuple[str, ...]:
    quickest, luck, mistakes = tally["quickest_win"], tally["luck"], tally["mistakes"]
    return (
        str(tally["games"]),
        str(tally["wins"]),
        f"{tally['wins'] / tally['games']:.0%}",
        str(tally["streak"]),
        f"turn {quickest['turns']}" if quickest else "-",
        "-" if luck is None else luck_in_words(luck),
        "-" if mistakes is None else mistakes_in_words(mistakes),
        f"{len(overall['cards'])}/{len(ARCANA)}",
    )


def _row(name: str, cells: tuple[str, ...]) -> str:
    rest = (cell.rjust(width) for cell, width in zip(cells, _WIDTHS, strict=True))
    return f"  {column(name, _NAME)}{''.join(rest)}"


def _pairs(players: list[tuple[str, Figures]], ink: Ink) -> Iterator[Text]:
    """Each pair that has a score, the most games first."""
    places = {name: place for place, (name, _) in enumerate(players)}
    pairs = [
        (name, rival, score)
        for name, tally in players
        for rival, score in page_of(name, tally).rivals
        if places.get(rival, len(places)) > places[name] and score["wins"] + score["losses"]
    ]
    yield Text()
    for name, rival, score in sorted(pairs, key=lambda pair: -pair[2]["games"])[:_MOST_PAIRS]:
        wins, losses = score["wins"], score["losses"]
        share = (ink.bar[-1] * round(_BAR * wins / (wins + losses))).ljust(_BAR, ink.shades[0])
        pair = f"  {column(name, _NAME)} v {column(rival, _NAME)}{wins:>5} - {losses:<5}"
        yield Text.assemble(pair, (share, "cyan"), (f"  {counted(score['games'], 'game')}", "dim"))
