"""What a list of games shows of each."""

from pathlib import Path
from typing import Any, NamedTuple

from fool_tui.storage.errors import FileError, show_path
from fool_tui.storage.home import is_bundled
from fool_tui.storage.recording import Recording, read_game
from fool_tui.storage.records import Origin, Series, plain
from fool_tui.storage.result import Result


class Summary(NamedTuple):
    """A row of the library. One that isn't `readable` has only its file's date and a `problem`."""

    path: Path
    title: str
    started: int
    players: tuple[str, ...] = ()
    turns: int = 0
    events: int = 0
    winner: str | None = None
    lan: bool = False
    bundled: bool = False
    problem: str | None = None
    readable: bool = False
    damaged: bool = True  # worse than a torn last record, so it can't be resumed
    id: str = ""
    result: Result | None = None
    origin: Origin | None = None
    series: Series | None = None
    score: tuple[tuple[str, int], ...] = ()  # of its series, with this game

    @property
    def over(self) -> bool:
        """Whether the game was won or abandoned."""
        return bool(self.result and self.result.outcome)

    @property
    def ending(self) -> str:
        return self.result.ending if self.result else "unreadable"

    def as_list(self) -> list[Any]:
        """Plain values, without the path, so that the folder can be moved."""
        return list(plain(self[1:]))

    @classmethod
    def from_list(cls, path: Path, values: list[Any]) -> "Summary":
        fields = dict(zip(cls._fields[1:], values, strict=True))
        fields["players"] = tuple(fields["players"])
        fields["result"] = fields["result"] and Result.from_list(fields["result"])
        fields["origin"] = fields["origin"] and Origin(**fields["origin"])
        fields["series"] = fields["series"] and Series(**fields["series"])
        fields["score"] = tuple(map(tuple, fields["score"]))
        return cls(path, **fields)


def summarise(path: Path) -> Summary:
    """Never raises: what is wrong with the file is in `problem`."""
    try:
        return summary_of(read_game(path), path)
    except FileError as error:
        problem = str(error).removeprefix(f"{show_path(path)}: ")
        title, bundled = show_path(path.stem), is_bundled(path)
        return Summary(path, title, modified(path), bundled=bundled, problem=problem)


def summary_of(recording: Recording, path: Path) -> Summary:
    header, history = recording.header, recording.history
    return Summary(
        path,
        show_path(path.stem),
        header.started,
        header.setup.names,
        history.state.turn_number,
        history.count,
        recording.winner,
        header.over_lan,
        is_bundled(path),
        recording.problem,
        readable=True,
        damaged=recording.damaged,
        id=header.id,
        result=recording.result,
        origin=header.origin,
        series=header.series,
        score=tuple(recording.score.items()),
    )


def modified(path: Path) -> int:
    try:
        return max(int(path.stat().st_mtime), 0)
    except (OSError, ValueError):
        return 0
