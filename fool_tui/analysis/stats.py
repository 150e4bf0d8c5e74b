"""The players' records, counted from finished games. Nothing here touches a file or a clock.

The values are plain dictionaries, and are what `fool stats --json` prints.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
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


class _Played(NamedTuple):
    game: Result
    seat: int


def count(results: Iterable[Result], fortunes: Mapping[str, Fortune] | None = None) -> Stats:
    """`fortunes` are by game id. The results come in the order that they were last played."""
    games = list(results)
    counting = _counting(games)
    latest = next(filter(_counts, reversed(games)), None)
    by_person = _by_person(counting)
    # Each person goes by the spelling of their latest game.
    names = {key: game.seats[seat].name for key, (*_, (game, seat)) in by_person.items()}
    spelt = {s.name for game in counting for s in game.seats if s.mark and not s.bot}
    counter = _Counter({name: names[fold_name(name)] for name in spelt}, fortunes or {})
    players = {names[key]: counter.player(played) for key, played in by_person.items()}
    order = sorted(players, key=lambda name: rank(name, players[name]))
    return Stats(
        players={name: players[name] for name in order},
        games=len(counting),
        practice=sum(game.practice and _has_marks(game) for game in games),
        latest="free_will" if latest and latest.free_will else "classic",
    )


def rank(name: str, tally: Figures) -> tuple[int, int, str]:
    """A key to sort by: most wins first, and then fewest games."""
    return -tally["wins"], tally["games"], fold_name(name)


def _counting(results: Iterable[Result]) -> list[Result]:
    """The games that count, in the order that they began."""
    return sorted(filter(_counts, results), key=lambda game: game.started)


def to_analyse(results: Iterable[Result]) -> list[Result]:
    """The games whose fortunes `count` would use, newest first."""
    games = _counting(results)
    wanted = {each.game.id for played in _by_person(games).values() for each in _recent(played)}
    return [game for game in reversed(games) if game.id in wanted][:ANALYSED_IN_ALL]


def _counts(game: Result) -> bool:
    return not game.practice and _has_marks(game)


def _has_marks(game: Result) -> bool:
    return any(seat.mark and not seat.bot for seat in game.seats)


def _by_person(games: list[Result]) -> dict[str, list[_Played]]:
    people = defaultdict(list)
    for game in games:
        for number, seat in enumerate(game.seats):
            if seat.mark and not seat.bot:
                people[fold_name(seat.name)].append(_Played(game, number))
    return people


def _ways(played: list[_Played]) -> tuple[list[_Played], list[_Played]]:
    """The Classic games, and those of Free will."""
    return [p for p in played if not p.game.free_will], [p for p in played if p.game.free_will]


def _recent(played: list[_Played]) -> list[_Played]:
    short = [each for each in played if each.game.events <= LONGEST_ANALYSED]
    return [each for way in _ways(short) for each in way[-ANALYSED_EACH:]]


class _Counter(NamedTuple):
    names: Mapping[str, str]  # from each spelling to the latest
    fortunes: Mapping[str, Fortune]

    def player(self, played: list[_Played]) -> PlayerStats:
        classic, free_will = map(self._tally, _ways(played))
        return {**self._tally(played), "classic": classic, "free_will": free_will}

    def _tally(self, played: list[_Played]) -> Figures:
        won = [game.seats[seat].mark == "win" for game, seat in played]
        streak = best = 0
        for each in won:
            streak = streak + 1 if each else 0
            best = max(best, streak)
        raced = (g for g, seat in played if g.seats[seat].mark == "win" and g.outcome == "play")
        quickest = min(raced, key=lambda game: game.turns, default=None)
        known = [(self.fortunes[g.id], s) for g, s in _recent(played) if g.id in self.fortunes]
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
            against=self._scores(played, bots=False),
            against_bots=self._scores(played, bots=True),
            cards={card.name: met[card.number] for card in ARCANA if card.number in met},
        )

    def _scores(self, played: list[_Played], bots: bool) -> dict[str, Score]:
        scores: dict[str, Score] = defaultdict(lambda: Score(games=0, wins=0, losses=0))
        for game, seat in played:
            own = game.seats[seat]
            rivals: dict[str, bool] = {}  # two bots of one level are one rival
            for other in game.seats:
                if other is not own and other.mark and bool(other.bot) == bots:
                    rival = other.bot or self.names[other.name]
                    rivals[rival] = rivals.get(rival, False) or other.mark == "win"
            for rival, lost in rivals.items():
                score = scores[rival]
                score["games"] += 1
                score["wins"] += own.mark == "win"
                score["losses"] += lost
        return dict(sorted(scores.items(), key=lambda item: (-item[1]["games"], item[0])))


def _mean(chances: list[float]) -> float | None:
    return round(fmean(chances), 4) if chances else None
