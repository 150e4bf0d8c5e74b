"""A recorded choice with all its options weighed, for the viewer, plain mode and the web page."""

from collections.abc import Iterator, Mapping, Sequence
from heapq import nlargest
from typing import NamedTuple

from engine import Choice, State
from engine.odds import option_chances
from engine.odds.hindsight import Verdict
from engine.outlook import option_tiles
from engine.refusals import pending
from fool_tui.storage.recording import Recording
from fool_tui.words.outcomes import option_outcome
from fool_tui.words.prompts import option_label
from fool_tui.words.reasons import reason

# A smaller loss is within the estimate's own error.
NOTABLE_MISTAKE = 0.01
_COSTLIEST = 3


class Option(NamedTuple):
    name: str
    label: str  # the name as a list shows it
    outcome: str  # what would follow, in a few words
    tile: int | None  # where it shows on the board; a roll that would be lost has none
    chance: float  # the chooser's chance of winning after it


class Decision(NamedTuple):
    """The choice that was made at event `number`."""

    number: int
    seat: int
    options: tuple[Option, ...]
    taken: Option
    state: State  # before the choice
    own: bool  # False if the clock or a stand-in chose, for which nobody is blamed

    @property
    def turn(self) -> int:
        return self.state.turn_number

    @property
    def best(self) -> Option:
        """Of equally good options, the one that was taken."""
        return max((self.taken, *self.options), key=lambda option: option.chance)

    @property
    def cost(self) -> float:
        return self.best.chance - self.taken.chance

    @property
    def is_mistake(self) -> bool:
        return self.own and self.cost >= NOTABLE_MISTAKE

    @property
    def reason(self) -> str:
        """Why the best option was better, if this was a mistake. It is slow, so use a thread."""
        return reason(self.state, self.best.name, self.taken.name) if self.is_mistake else ""

    @property
    def regret(self) -> str:
        return f"{self.best.label} was {100 * self.cost:.1f} points better."

    @property
    def account(self) -> str:
        """A mistake, as a list of them tells it."""
        return f"{self.state.setup.names[self.seat]} chose {self.taken.label}; {self.regret}"

    def verdict(self) -> str:
        """How good the choice was, as a sentence."""
        if not self.own:
            return "A bot chose in their place."
        if self.is_mistake:
            return f"A mistake: {self.regret}"
        return "The best choice." if self.taken is self.best else "Within a point of the best."


def decision_at(
    recording: Recording, number: int, chances: Mapping[str, float] | None = None
) -> Decision | None:
    """None unless the event is a choice. `chances` are its options', if a review has them."""
    steps = recording.history.steps
    if not isinstance(event := steps[number].event, Choice):
        return None
    state, own = steps[number - 1].state, recording.is_own(number)
    question, tiles = pending(state), option_tiles(state)
    options = {
        name: Option(
            name, option_label(question, name), option_outcome(state, name), tiles.get(name), chance
        )
        for name, chance in (chances or option_chances(state)).items()
    }
    return Decision(number, event.seat, tuple(options.values()), options[event.option], state, own)


def hint_reason(state: State, chances: Mapping[str, float]) -> str:
    """Why the best option is better than the nearest one that would be a mistake."""
    best, *others = sorted(chances, key=chances.__getitem__, reverse=True)
    for option in others:
        if chances[best] - chances[option] >= NOTABLE_MISTAKE:
            return reason(state, best, option)
    return "There is less than a point between the options."


def find_mistakes(recording: Recording, after: int = 0) -> Iterator[Decision]:
    """Everyone's mistakes, in game order. It weighs only choices, so it is quick."""
    for number in range(after + 1, recording.history.count + 1):
        if (decision := decision_at(recording, number)) and decision.is_mistake:
            yield decision


def costliest(recording: Recording, verdicts: Sequence[Verdict]) -> list[Decision]:
    """The game's few worst mistakes, the worst first."""
    numbers = nlargest(
        _COSTLIEST, mistakes_in(recording, verdicts), key=lambda n: verdicts[n].mistake
    )
    return list(filter(None, (decision_at(recording, n, verdicts[n].options) for n in numbers)))


def mistakes_in(recording: Recording, verdicts: Sequence[Verdict], first: int = 0) -> list[int]:
    """The events that were a player's own mistakes, where the verdicts begin at event `first`."""
    notable = (n for n, one in enumerate(verdicts, first) if one.mistake >= NOTABLE_MISTAKE)
    return [n for n in notable if n <= recording.history.count and recording.is_own(n)]
