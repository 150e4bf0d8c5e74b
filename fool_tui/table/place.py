"""The one way between a person and a game, a waiting room or a lobby."""

from abc import ABC, abstractmethod
from typing import Any, ClassVar, Generic, TypeAlias, TypeVar

from engine import Refusal
from fool_tui.table.commands import Command, CommandType, tag_of
from fool_tui.table.pace import PACES
from fool_tui.table.roster import Roster
from fool_tui.table.updates import Publisher, Reply
from fool_tui.table.views import GameView, View

V = TypeVar("V", bound=View, covariant=True)

# What a command brings: something to tell, somewhere to go, a game to set up, or nothing.
Response: TypeAlias = "Reply | Place[Any] | Roster | None"


class Place(Publisher, ABC, Generic[V]):
    """It publishes an update whenever its view may have changed."""

    kinds: ClassVar[tuple[CommandType, ...]]  # the commands that it knows
    not_here = "that must wait until the game has begun"  # its refusal of any other
    pace = PACES["instant"]  # that of the front end; bots wait for it, so that people can follow
    game: "Place[GameView] | None" = None  # the game that a waiting room has become

    @abstractmethod
    def view(self) -> V: ...

    async def do(self, command: Command) -> Response:
        """Raises FoolError, in words that are fit for the person."""
        self._require(type(command))
        return await self._carry_out(command)

    def start(self) -> None:
        """Call it on the event loop, once the front end listens."""

    @abstractmethod
    async def close(self) -> None:
        """Leave. A game that has begun is on disk already."""

    @abstractmethod
    def _refusal(self, kind: CommandType) -> str | None:
        """Why no command of this kind can be carried out now."""

    @abstractmethod
    async def _carry_out(self, command: Command) -> Response: ...

    def _require(self, kind: CommandType) -> None:
        if reason := self._refusal(kind) if kind in self.kinds else self.not_here:
            raise Refusal(reason)

    def _commands(self) -> dict[str, str | None]:
        return {tag_of(kind): self._refusal(kind) for kind in self.kinds}
