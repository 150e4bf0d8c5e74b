"""What a list of games shows of each, and which of a game's copies counts."""

from collections.abc import Iterable, Sequence
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from engine.text import fold_name
from fool_tui.storage.errors import FileError, show_path
from fool_tui.storage.home import is_bundled
from fool_tui.storage.recording import Recording, read_game
from fool_tui.storage.records import Daily, Origin, Series
from fool_tui.storage.result import Result, answerers_of
from fool_tui.table.roster import DEFAULT_NAME, numbered, unique_name

if TYPE_CHECKING:
    from fool_tui.lan.log.audit import Proof


class Summary(NamedTuple):
    """A row of the library. One that isn't `readable` has only its file's date and a `problem`."""

    path: Path
    title: str
    started: int
    players: tuple[str, ...] = ()
    turns: int = 0
    events: int = 0
    lan: bool = False
    bundled: bool = False
    problem: str | None = None
    readable: bool = False
    damaged: bool = True  # it fails `fool verify`, which a torn last record doesn't
    id: str = ""
    result: Result | None = None
    origin: Origin | None = None
    series: Series | None = None
    daily: Daily | None = None
    score: tuple[tuple[str, int], ...] = ()  # of its series, with this game
    proven_events: int = 0
    proven: bool = False  # a LAN game whose every throw had two people's shares
    signed_here: bool = False  # a secret in this data folder signed one of its events
    own_seat: int | None = None  # in a LAN game
    names_here: tuple[str, ...] = ()  # what the records call a LAN game's players

    @property
    def over(self) -> bool:
        """Whether the game was won or abandoned."""
        return bool(self.result and self.result.outcome)

    @property
    def ending(self) -> str:
        return self.result.ending if self.result else "unreadable"

    @property
    def result_here(self) -> Result | None:
        if not (self.result and self.names_here):
            return self.result
        named = zip(self.result.seats, self.names_here, strict=True)
        return self.result._replace(seats=tuple(seat._replace(name=name) for seat, name in named))

    @property
    def resigned(self) -> set[int]:
        seats = self.result.seats if self.result else ()
        return {number for number, seat in enumerate(seats) if seat.resigned}


def counting(games: Iterable[Summary]) -> list[Summary]:
    """The one copy of each game that counts. `games` come last played first."""
    best: dict[str, Summary] = {}
    for game in games:
        if not game.damaged:
            best[game.id] = _better(game, best.get(game.id, game))
    return list(best.values())


def _better(older: Summary, newer: Summary) -> Summary:
    """Anyone can write another ending, but not first, and not with our signatures or shares."""
    if _proof(older) != _proof(newer):
        return max(older, newer, key=_proof)
    if older.over and newer.over and older.events != newer.events:
        return older
    return max(older, newer, key=_progress)


def _proof(game: Summary) -> tuple[int, ...]:
    return game.signed_here, game.proven_events, game.proven and game.over, game.lan


def _progress(game: Summary) -> tuple[int, ...]:
    # Older exports don't say that a throw was taken back, so the practice copy knows more.
    return len(game.resigned), game.over, game.events, bool(game.result and game.result.practice)


def summarise(path: Path) -> Summary:
    """Never raises: what is wrong with the file is in `problem`."""
    try:
        recording = read_game(path)
    except FileError as error:
        problem = str(error).removeprefix(f"{show_path(path)}: ")
        title, bundled = show_path(path.stem), is_bundled(path)
        return Summary(path, title, _modified(path), bundled=bundled, problem=problem)
    game, proof = summary_of(recording, path), audit(recording)
    return _audited(game, recording, proof) if proof else game


def audit(recording: Recording) -> "Proof | None":
    """What a LAN game's records prove. Any other game has no proof."""
    if not recording.header.over_lan:
        return None
    from fool_tui.lan.log.audit import proof_of  # cryptography would slow every start

    return proof_of(recording)


def _audited(game: Summary, recording: Recording, proof: "Proof") -> Summary:
    from fool_tui.lan.log.terms import read_terms
    from fool_tui.lan.net.credentials import keeper_of, seats_held

    if proof.problem:
        return game._replace(damaged=True, problem=proof.problem)
    terms, events = read_terms(recording), recording.history.events
    held = seats_held(terms)
    keeper = keeper_of(recording)
    keepers_seat = terms.seat_of(keeper.get("keeper", b""))
    own_seat = held[0] if len(held) == 1 else keepers_seat
    own_name = str(keeper.get("name", DEFAULT_NAME)) if own_seat == keepers_seat else DEFAULT_NAME
    signers = {events[n - 1].seat for n, by in answerers_of(recording).items() if by != "stand_in"}
    return game._replace(
        proven_events=proof.proven_events,
        proven=proof.proven,
        signed_here=not signers.isdisjoint(held),
        own_seat=own_seat,
        names_here=_names_here(terms.names, own_seat, own_name),
    )


def _names_here(names: Sequence[str], own_seat: int | None, own_name: str) -> tuple[str, ...]:
    """Two people may come under one name, and then a table numbers the second.

    On this machine that name is its own person's, as the default name is, so here the number goes
    to the other.
    """
    here, ours = list(names), {fold_name(own_name), fold_name(DEFAULT_NAME)}
    if own_seat is not None and names[own_seat] in islice(numbered(own_name), len(names)):
        here[own_seat] = own_name
    for seat, name in enumerate(names):
        if seat != own_seat and fold_name(name) in ours:
            here[seat] = unique_name(name, here)
    return tuple(here)


def summary_of(recording: Recording, path: Path) -> Summary:
    header, history = recording.header, recording.history
    return Summary(
        path,
        show_path(path.stem),
        header.started,
        header.setup.names,
        history.state.turn_number,
        history.count,
        header.over_lan,
        is_bundled(path),
        recording.problem,
        readable=True,
        damaged=recording.damaged,
        id=header.id,
        result=recording.result,
        origin=header.origin,
        series=header.series,
        daily=header.daily,
        score=tuple(recording.score.items()),
    )


def _modified(path: Path) -> int:
    try:
        return max(int(path.stat().st_mtime), 0)
    except (OSError, ValueError):
        return 0
