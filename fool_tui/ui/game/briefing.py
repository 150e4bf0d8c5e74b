"""What matters in the position on show. It is worked out once, however often it is drawn."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from engine import History, State
from engine.outlook import reach
from fool_tui.ui.board.scene import OptionTile, offers_in
from fool_tui.words.duels import duel_is_unusual, duel_note
from fool_tui.words.ending import not_home_yet, threats, winning_throws
from fool_tui.words.narrator import Sentence
from fool_tui.words.outcomes import option_outcome
from fool_tui.words.prompts import prompt
from fool_tui.words.recap import since_last_turn


class Briefing(NamedTuple):
    """Those who only wait for the answer get no more than `wins` and `caution`."""

    wins: str | None = None  # the throws that would win
    caution: str | None = None  # where the position is not what it seems
    ask: str = ""
    note: str = ""
    threats: Sequence[Sentence] = ()
    recap: Sequence[Sentence] = ()
    outcomes: Mapping[str, str] = {}  # by option
    offers: Sequence[OptionTile] = ()
    reach: Mapping[int, float] = {}
    hints: Mapping[str, float] = {}  # by option, once they have been asked for
    reason: str = ""  # for the best of them


def brief(history: History, mine: bool) -> Briefing:
    """On the game's pending question; `mine` if it is for this terminal to answer."""
    state = history.state
    if (question := state.question) is None:
        return Briefing()
    rolling, duelling = question.about == "roll", question.kind == "duel"
    wins = winning_throws(state)
    caution = not_home_yet(state.pawns[question.seat]) if rolling else None
    if not mine:
        return Briefing(wins, caution)
    unusual = duelling and duel_is_unusual(state)
    opening = rolling and not question.card
    return Briefing(
        wins,
        duel_note(state) if unusual else caution,
        ask=prompt(state),
        note=duel_note(state) if duelling and not unusual else "",
        threats=threats(state, question.seat),
        recap=since_last_turn(history.steps, question.seat) if opening else (),
        outcomes={option: option_outcome(state, option) for option in question.options},
        offers=offers_in(state),
        reach=reach(state),
    )


def hint(state: State) -> tuple[dict[str, float], str]:
    """Each option's chance, and why the best is best. It loads the odds, so use a thread."""
    from engine.odds import option_chances
    from fool_tui.analysis.choices import hint_reason

    chances = option_chances(state)
    return chances, hint_reason(state, chances)


def winning_chances(state: State) -> tuple[float, ...]:
    """By seat. It too loads the odds."""
    from engine.odds import estimate

    return estimate(state)
