"""Which games belong together: a game, its branches, and the rematches that follow it."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from engine import Refusal
from fool_tui.library import OnProgress
from fool_tui.library.games import bundled, library
from fool_tui.library.summary import Summary
from fool_tui.storage.story import score_line


class Listed(NamedTuple):
    """A game in a list, `depth` steps under the first of its group."""

    game: Summary
    depth: int = 0
    parent: Summary | None = None
    number: int = 0  # in its series, if it is in one

    @property
    def relation(self) -> str:
        """Such as "game 2 of a series: Ann 2, Bob 0". It is empty for a game on its own."""
        words = []
        if origin := self.game.origin:
            source = self.parent.title if self.parent else "another game"
            words.append(f"a branch of {source} at step {origin.event}")
        if self.number:
            words.append(f"game {self.number} of a series: {score_line(self.game.score)}")
        return ", and ".join(words)


def groups(games: Sequence[Summary]) -> Iterator[list[Listed]]:
    """Each group comes where its first member stood: a game, its branches, then its rematches."""
    parents = _parents(games)
    children: dict[Path, list[Summary]] = {}
    for game in sorted(games, key=_age):
        if parent := parents.get(game.path):
            children.setdefault(parent.path, []).append(game)
    rematched = {game.series.id for game in games if game.series}
    listed: set[Path] = set()
    for game in games:
        if game.path in listed:
            continue
        group, waiting = [], [(_eldest(game, parents), 0)]
        while waiting:
            one, depth = waiting.pop()
            if one.path not in listed:
                listed.add(one.path)
                number = one.series.number if one.series else int(one.id in rematched)
                group.append(Listed(one, depth, parents.get(one.path), number))
                waiting += [(child, depth + 1) for child in children.get(one.path, [])[::-1]]
        yield group


def grouped(games: Sequence[Summary]) -> list[Listed]:
    return [entry for group in groups(games) for entry in group]


def relatives(game: Summary, progress: OnProgress | None = None) -> list[Listed]:
    """The game's whole group. It need not be in the library. Raises Refusal if it is alone."""
    known = [*library(progress), *bundled()]
    group = next(groups([game, *(other for other in known if other.id != game.id)]))
    if len(group) > 1:
        return group
    if game.origin or game.series:
        raise Refusal("the games that this one came from are not in the library")
    raise Refusal("this game has no branch or rematch in the library")


def parting(game: Summary, other: Summary) -> int:
    """The event after which a branch leaves its origin, if these are such a pair; otherwise 0."""
    for branch, source in ((game, other), (other, game)):
        if branch.origin and branch.origin.id == source.id:
            return branch.origin.event
    return 0


def _age(game: Summary) -> tuple[int, int, int]:
    number = game.series.number if game.series else 0
    return number, game.origin.event if game.origin else 0, game.started


def _parents(games: Sequence[Summary]) -> dict[Path, Summary]:
    """A series whose first game is gone hangs from the earliest that is left."""
    by_id = {game.id: game for game in reversed(games) if game.readable}
    earliest = {g.series.id: g for g in sorted(games, key=_age, reverse=True) if g.series}
    parents = {}
    for game in games:
        if game.series:
            parent = by_id.get(game.series.id, earliest[game.series.id])
        else:
            parent = by_id.get(game.origin.id, game) if game.origin else game
        if parent is not game:
            parents[game.path] = parent
    return parents


def _eldest(game: Summary, parents: dict[Path, Summary]) -> Summary:
    passed = set()  # files that were edited by hand can name each other in a circle
    while game.path in parents and game.path not in passed:
        passed.add(game.path)
        game = parents[game.path]
    return game
