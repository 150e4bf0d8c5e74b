"""A recorded choice with all its options weighed, for the viewer, plain mode and the web page."""

from collections.abc import Mapping, Sequence
from heapq import nlargest
from typing import NamedTuple

from engine import Choice, Event, History, State
from engine.odds import option_chances
from engine.odds.hindsight import Verdict
from engine.outlook import option_tiles
from engine.refusals import pending
from fool_tui.words.outcomes import option_outcome
from fool_tui.words.prompts import option_label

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

    @property
    def best(self) -> Option:
        """Of equally good options, the one that was taken."""
        return max((self.taken, *self.options), key=lambda option: option.chance)

    @property
    def cost(self) -> float:
        return self.best.chance - self.taken.chance

    @property
    def is_mistake(self) -> bool:
        return self.cost >= NOTABLE_MISTAKE

    def verdict(self) -> str:
        """How good the choice was, as a sentence."""
        if self.is_mistake:
            return f"A mistake: {self.best.label} was {100 * self.cost:.1f} points better."
        return "The best choice." if self.taken is self.best else "Within a point of the best."


def decision_at(
    history: History, number: int, chances: Mapping[str, float] | None = None
) -> Decision | None:
    return weigh(number, history.steps[number - 1].state, history.steps[number].event, chances)


def weigh(
    number: int, state: State, event: Event | None, chances: Mapping[str, float] | None = None
) -> Decision | None:
    """None unless the event is a choice. `chances` are its options', if a review has them."""
    if not isinstance(event, Choice):
        return None
    question, tiles = pending(state), option_tiles(state)
    options = {
        name: Option(
            name, option_label(question, name), option_outcome(state, name), tiles.get(name), chance
        )
        for name, chance in (chances or option_chances(state)).items()
    }
    return Decision(number, event.seat, tuple(options.values()), options[event.option])


def costliest(history: History, verdicts: Sequence[Verdict]) -> list[Decision]:
    """The game's few worst mistakes, the worst first."""
    numbers = nlargest(_COSTLIEST, mistakes_in(verdicts), key=lambda n: verdicts[n].mistake)
    return list(filter(None, (decision_at(history, n, verdicts[n].options) for n in numbers)))


def mistakes_in(verdicts: Sequence[Verdict], first: int = 0) -> list[int]:
    """The events that were notable mistakes, where the verdicts begin at event `first`."""
    return [n for n, one in enumerate(verdicts, first) if one.mistake >= NOTABLE_MISTAKE]
