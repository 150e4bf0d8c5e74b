"""The players' records, counted from finished games. Nothing here touches a file or a clock.

The values are plain dictionaries, and are what `fool stats --json` prints.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from statistics import fmean
from typing import Literal, NamedTuple, TypedDict

from engine.cards import ARCANA
from engine.text import fold_name
from fool_tui.storage.result import Result
from fool_tui.words.player_page import LAST_GAMES, Score

# Working out a game's luck takes a hundred times as long as reading it, so few games get it.
ANALYSED_EACH = 20
ANALYSED_IN_ALL = 200
LONGEST_ANALYSED = 2_000  # events


Way = Literal["classic", "free_will"]


class QuickestWin(TypedDict):
    turns: int
    id: str
    started: int


class Figures(TypedDict):
    games: int
    wins: int
    streak: int
    best_streak: int
    last_games: list[bool]  # oldest first
    quickest_win: QuickestWin | None
    analysed: int  # the games that `luck` and `mistakes` are the means of
    luck: float | None
    mistakes: float | None
    against: dict[str, Score]
    against_bots: dict[str, Score]  # by level
    cards: dict[str, int]  # how often each was met; one never met is left out


class PlayerStats(Figures):
    """All of a person's games together, and then each way of playing apart."""

    classic: Figures
    free_will: Figures


class Stats(TypedDict):
    players: dict[str, PlayerStats]  # most wins first
    games: int
    practice: int
    latest: Way


class Fortune(NamedTuple):
    """One game's luck and mistakes, by seat, in chances of winning."""

    luck: Sequence[float]
    mistakes: Sequence[float]


_Games = list[tuple[Result, int]]  # one person's, each with their seat


def count(results: Iterable[Result], fortunes: Mapping[str, Fortune] | None = None) -> Stats:
    """`fortunes` are by game id. The results come in the order that they were last played."""
    games = list(results)
    counting = _counting(games)
    by_person = _by_person(counting)
    # Each person goes by the spelling of their latest game.
    names = {key: game.seats[seat].name for key, (*_, (game, seat)) in by_person.items()}
    spelt = {s.name for game in counting for s in game.seats if s.mark and not s.bot}
    spellings = {name: names[fold_name(name)] for name in spelt}
    figures = partial(_figures, names=spellings, fortunes=fortunes or {})
    players: dict[str, PlayerStats] = {}
    for key, played in by_person.items():
        classic, free_will = map(figures, _ways(played))
        players[names[key]] = {**figures(played), "classic": classic, "free_will": free_will}
    order = sorted(players, key=lambda name: rank(name, players[name]))
    return Stats(
        players={name: players[name] for name in order},
        games=len(counting),
        practice=sum(game.practice and _has_marks(game) for game in games),
        latest="free_will" if counting and counting[-1].free_will else "classic",
    )


def rank(name: str, tally: Figures) -> tuple[int, int, str]:
    """A key to sort by: most wins first, and then fewest games."""
    return -tally["wins"], tally["games"], fold_name(name)


def _counting(results: Iterable[Result]) -> list[Result]:
    return [game for game in results if not game.practice and _has_marks(game)]


def to_analyse(results: Iterable[Result]) -> list[Result]:
    """The games whose fortunes `count` would use, newest first."""
    games = sorted(_counting(results), key=lambda game: game.started)
    wanted = {game.id for played in _by_person(games).values() for game, _ in _recent(played)}
    return [game for game in reversed(games) if game.id in wanted][:ANALYSED_IN_ALL]


def _has_marks(game: Result) -> bool:
    return any(seat.mark and not seat.bot for seat in game.seats)


def _by_person(games: list[Result]) -> dict[str, _Games]:
    """Each one's games are in the order that they began."""
    people = defaultdict(list)
    for game in sorted(games, key=lambda game: game.started):
        for number, seat in enumerate(game.seats):
            if seat.mark and not seat.bot:
                people[fold_name(seat.name)].append((game, number))
    return people


def _ways(played: _Games) -> tuple[_Games, _Games]:
    """The Classic games, and those of Free will."""
    return [p for p in played if not p[0].free_will], [p for p in played if p[0].free_will]


def _recent(played: _Games) -> _Games:
    short = [(game, seat) for game, seat in played if game.events <= LONGEST_ANALYSED]
    return [each for way in _ways(short) for each in way[-ANALYSED_EACH:]]


def _figures(played: _Games, names: Mapping[str, str], fortunes: Mapping[str, Fortune]) -> Figures:
    """`names` leads from each spelling to the latest."""
    won = [game.seats[seat].mark == "win" for game, seat in played]
    streak = best = 0
    for each in won:
        streak = streak + 1 if each else 0
        best = max(best, streak)
    raced = (g for g, seat in played if g.seats[seat].mark == "win" and g.outcome == "play")
    quickest = min(raced, key=lambda game: game.turns, default=None)
    known = [(fortunes[g.id], s) for g, s in _recent(played) if g.id in fortunes]
    met = Counter(b"".join(game.seats[seat].cards for game, seat in played))
    return Figures(
        games=len(played),
        wins=sum(won),
        streak=streak,
        best_streak=best,
        last_games=won[-LAST_GAMES:],
        quickest_win=quickest
        and QuickestWin(turns=quickest.turns, id=quickest.id, started=quickest.started),
        analysed=len(known),
        luck=_mean([fortune.luck[seat] for fortune, seat in known]),
        mistakes=_mean([fortune.mistakes[seat] for fortune, seat in known]),
        against=_scores(played, names, bots=False),
        against_bots=_scores(played, names, bots=True),
        cards={card.name: met[card.number] for card in ARCANA if card.number in met},
    )


def _scores(played: _Games, names: Mapping[str, str], bots: bool) -> dict[str, Score]:
    scores: dict[str, Score] = defaultdict(lambda: Score(games=0, wins=0, losses=0))
    for game, seat in played:
        own = game.seats[seat]
        rivals: dict[str, bool] = {}  # two bots of one level are one rival
        for other in game.seats:
            if other is not own and other.mark and bool(other.bot) == bots:
                rival = other.bot or names[other.name]
                rivals[rival] = rivals.get(rival, False) or other.mark == "win"
        for rival, lost in rivals.items():
            score = scores[rival]
            score["games"] += 1
            score["wins"] += own.mark == "win"
            score["losses"] += lost
    return dict(sorted(scores.items(), key=lambda item: (-item[1]["games"], item[0])))


def _mean(chances: list[float]) -> float | None:
    return round(fmean(chances), 4) if chances else None
