"""The report that `fool stats` prints."""

from collections.abc import Iterator

from rich.text import Text

from engine.cards import ARCANA
from fool_tui.analysis import stats_wording as wording
from fool_tui.analysis.printing import Ink, bar, column, heading, paragraph
from fool_tui.analysis.stats import Stats, Tally
from fool_tui.words.phrases import counted, luck_in_words
from fool_tui.words.player_page import Score
from fool_tui.words.tiles import numeral

_NAME = 16
_MOST_PAIRS = 15
_COLUMNS = ("games", "wins", "", "streak", "quickest", "dice", "mistakes", "cards")
_WIDTHS = (6, 5, 5, 7, 9, 13, 9, 7)


def overview(stats: Stats, ink: Ink) -> Iterator[Text]:
    if not stats["players"]:
        yield Text(wording.NO_RECORDS)
    else:
        yield Text.assemble(("Records", "bold"), (f"  {wording.left_out(stats)}", "dim"))
    for way, title in wording.WAYS.items():
        if players := wording.standings(stats, way):
            yield from heading(title)
            yield Text(_row("", _COLUMNS), "dim")
            for name, tally in players:
                yield Text(_row(name, _cells(tally, stats["players"][name])))
            yield from _pairs(players, ink)
    notes = [wording.LUCK, "'fool stats NAME' shows more."] if stats["players"] else []
    yield from _notes([*notes, wording.PRACTICE] if stats["practice"] else notes)


def one_player(stats: Stats, name: str, ink: Ink) -> Iterator[Text]:
    player = stats["players"][name]
    yield Text(name, "bold")
    for title, page in wording.pages_of(stats, name):
        yield from heading(title)
        last = " ".join("W" if won else "L" for won in page.last_games)
        for label, words in ("Won", page.won), ("Last games", last), *page.facts:
            yield Text(f"  {label:<14}{words}")
        for number, (rival, score) in enumerate(page.rivals):
            label = "" if number else "Against"
            yield Text(f"  {label:<14}{column(rival, _NAME)}") + _score(score, ink)
    yield from heading("Cards met", wording.cards_met(player))
    for row in range(8):
        line = Text()
        for card in ARCANA[row::8]:
            times = player["cards"].get(card.name)
            cell = f"{numeral(card):>6} {card.name.removeprefix('The '):<16}{times or '-':>3}"
            line.append(cell, "" if times else "dim")
        yield line
    yield from _notes([wording.LUCK])


def _cells(tally: Tally, overall: Tally) -> tuple[str, ...]:
    quickest, luck, mistakes = tally["quickest_win"], tally["luck"], tally["mistakes"]
    return (
        str(tally["games"]),
        str(tally["wins"]),
        f"{tally['wins'] / tally['games']:.0%}",
        str(tally["streak"]),
        f"turn {quickest['turns']}" if quickest else "-",
        "-" if luck is None else luck_in_words(luck),
        "-" if mistakes is None else wording.mistakes_in_words(mistakes),
        f"{len(overall['cards'])}/{len(ARCANA)}",
    )


def _row(name: str, cells: tuple[str, ...]) -> str:
    rest = (cell.rjust(width) for cell, width in zip(cells, _WIDTHS, strict=True))
    return f"  {column(name, _NAME)}{''.join(rest)}"


def _pairs(players: list[tuple[str, Tally]], ink: Ink) -> Iterator[Text]:
    """Each pair that has a score, the most games first."""
    places = {name: place for place, (name, _) in enumerate(players)}
    pairs = [
        (name, rival, score)
        for name, tally in players
        for rival, score in wording.page_of(name, tally).rivals
        if places.get(rival, len(places)) > places[name] and score["wins"] + score["losses"]
    ]
    yield Text()
    for name, rival, score in sorted(pairs, key=lambda pair: -pair[2]["games"])[:_MOST_PAIRS]:
        yield Text(f"  {column(name, _NAME)} v {column(rival, _NAME)}") + _score(score, ink)


def _score(score: Score, ink: Ink) -> Text:
    wins, losses = score["wins"], score["losses"]
    share = bar(ink._replace(bar=ink.bar[-1]), wins / (wins + losses or 1), 12)
    return Text.assemble(
        f"{wins:>5} - {losses:<5}",
        (share.replace(" ", ink.shades[0]), "cyan"),
        (f"  {counted(score['games'], 'game')}", "dim"),
    )


def _notes(notes: list[str]) -> Iterator[Text]:
    if notes:
        yield Text()
        yield from paragraph(" ".join(notes), style="dim")
