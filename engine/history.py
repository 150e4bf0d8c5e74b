"""A game's events, with the state after each, so that a seek never refolds."""

from collections.abc import Iterable
from typing import NamedTuple

from engine.errors import Refusal
from engine.events import Event
from engine.happenings import Happening, TurnBegan
from engine.rules import apply, start
from engine.setup import Setup
from engine.state import State

# A usual game has one or two hundred; only a board that nobody can finish comes near.
MAX_EVENTS = 100_000


class Step(NamedTuple):
    """An event, what followed from it, and the state after. Step 0 has no event."""

    event: Event | None
    state: State
    happenings: tuple[Happening, ...]


class History:
    """`steps[n]` is the game after event n; events are numbered from 1."""

    def __init__(self, setup: Setup, events: Iterable[Event] = ()) -> None:
        self.setup = setup
        self.steps = [Step(None, start(setup), (TurnBegan(0, 1),))]
        for event in events:
            self.append(event)

    @property
    def state(self) -> State:
        return self.steps[-1].state

    @property
    def count(self) -> int:
        """How many events there are, which is also the last one's number."""
        return len(self.steps) - 1

    @property
    def events(self) -> list[Event]:
        return [step.event for step in self.steps if step.event is not None]

    def snapshot(self) -> "History":
        """A copy that stays as it is while this one goes on."""
        frozen = History(self.setup)
        frozen.steps = self.steps[:]
        return frozen

    def preview(self, event: Event) -> Step:
        """The step that `append` would add. Raises Refusal."""
        if self.count >= MAX_EVENTS:
            raise Refusal(f"the game has reached the limit of {MAX_EVENTS:,} events")
        return Step(event, *apply(self.state, event))

    def append(self, event: Event) -> Step:
        step = self.preview(event)
        self.steps.append(step)
        return step

    def rewind(self, count: int) -> None:
        """Keep only the first `count` events."""
        if not 0 <= count <= self.count:
            raise Refusal(f"can't go back to event {count} of {self.count}")
        del self.steps[count + 1 :]
