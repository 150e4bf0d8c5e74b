"""Why one option is better than another, in a sentence."""

from functools import lru_cache

from engine import Choice, State, apply
from engine.board import FIRST_TILE
from engine.cards import CARD_AT, SWAPS
from engine.odds import estimate
from engine.odds.prospects import WIN, AtStake, Prospect, prospects
from engine.outlook import chance_of_win
from engine.refusals import pending
from engine.rules import steps_of
from engine.standings import progress
from fool_tui.words.duels import duel_is_unusual, duel_note
from fool_tui.words.outcomes import option_outcome, what_follows
from fool_tui.words.phrases import counted, percent
from fool_tui.words.tiles import tile_in_sentence

# One thing is the reason, rather than the distance, if it explains this share of the difference.
_MAIN = 0.5
# Two chances that are nearer than this would not read as a reason.
_TELLING = 0.02


@lru_cache(64)  # a screen asks again at every repaint
def reason(state: State, better: str, worse: str) -> str:
    """The main one. It may solve the board, so use a thread."""
    comparison, doing = _Comparison(state, better, worse), _doing(state, better)
    if comparison.is_rebirth:
        doing += " meets Death on purpose, which"
    return f"{doing[0].upper()}{doing[1:]} {comparison.why()}."


def _doing(state: State, option: str) -> str:
    question = pending(state)
    if question.about == "move":
        return f"moving {steps_of(question, option)}"
    if question.about == "halving":
        return "taking half" if option == "half" else "taking it in full"
    return f"choosing {option}"


class _Comparison:
    """Each method gives what the better option does, or None where that isn't so."""

    def __init__(self, state: State, better: str, worse: str) -> None:
        self.state, self.better, self.worse = state, better, worse
        self.me, self.other = pending(state).seat, _doing(state, worse)
        self.good, self.bad = (apply(state, Choice(self.me, one))[0] for one in (better, worse))
        self.pawns = list(zip(self.good.pawns, self.bad.pawns, strict=True))
        self.further = [progress(here) - progress(there) for here, there in self.pawns]

    @property
    def is_rebirth(self) -> bool:
        """Whether the better move goes back to the start, which needs saying."""
        here, there = self.pawns[self.me]
        return pending(self.state).about == "move" and here.tile == FIRST_TILE < there.tile

    def why(self) -> str:
        moved = {seat for seat, (here, there) in enumerate(self.pawns) if here != there}
        here, there = (prospects(self.state, one, moved) for one in (self.better, self.worse))
        stakes = {
            one: (here.get(one, AtStake()), there.get(one, AtStake())) for one in here | there
        }
        gains = {one: ours.worth - theirs.worth for one, (ours, theirs) in stakes.items()}
        gap = estimate(self.good)[self.me] - estimate(self.bad)[self.me]
        main = lesser = None
        for one in sorted(gains, key=gains.__getitem__, reverse=True):
            if gains[one] > 0 and (lesser := self._prospect(one, *stakes[one])):
                main = lesser if gains[one] > _MAIN * gap else None
                break
        return (
            main
            or self._further()
            or self._second_throw()
            or self._rival_behind()
            or lesser
            or f"is better than {self.other} by many small things, with no main one"
        )

    def _further(self) -> str | None:
        tiles, (here, there) = self.further[self.me], self.pawns[self.me]
        if tiles <= 0:
            return None
        if pending(self.state).about == "move" and there.tile == FIRST_TILE:
            outcome = option_outcome(self.state, self.worse)
            return f"takes you to {here.tile}; {self.other} goes {outcome}"
        words = f"takes you to {here.tile}, {counted(tiles, 'tile')} further than {self.other}"
        if self._throw_to_come(self.good):
            return f"{words}, with a throw to come"
        return (
            f"{words}, which outweighs its extra throw" if self._throw_to_come(self.bad) else words
        )

    def _throw_to_come(self, after: State) -> str | None:
        """The kind of further throw that the option leads to in this turn."""
        if after.question is None or after.turn_number != self.state.turn_number:
            return None
        return after.question.kind if after.question.kind in ("roll", "arrow") else None

    def _rival_behind(self) -> str | None:
        behind = [seat for seat, tiles in enumerate(self.further) if seat != self.me and tiles < 0]
        if not behind:
            return None
        chances = estimate(self.bad)
        rival = max(behind, key=chances.__getitem__)
        name, (here, there) = self.state.setup.names[rival], self.pawns[rival]
        return (
            f"leaves {name} on {here.tile}; {self.other} leaves them on {there.tile}, "
            f"with {percent(chances[rival])} to win"
        )

    def _second_throw(self) -> str | None:
        ours, theirs = (chance_of_win(one, self.me, within=2) for one in (self.good, self.bad))
        if round(ours, 2) <= round(theirs, 2):
            return None
        return f"raises your chance of a win within two throws: {self._odds(ours, theirs)}"

    def _prospect(self, prospect: Prospect, ours: AtStake, theirs: AtStake) -> str | None:
        seat, tile, when = prospect
        mine, name = seat == self.me, self.state.setup.names[seat]
        what = "a win" if tile == WIN else tile_in_sentence(self.state.setup.board, tile)
        if abs(ours.chance - theirs.chance) < _TELLING:
            # A lead is a burden only while it is more likely than not to change hands.
            if when == "later" and not mine and self.further[self.me] < 0 and ours.chance > 0.5:
                chance = percent(ours.chance)
                return f"holds you back while {name} has a {chance} chance to swap at {what}"
            return None
        gained = ours.chance > theirs.chance
        if not (ours.worth > 0 if gained else theirs.worth < 0):
            return None
        if when == "now":
            if tile == WIN:
                return "wins the game" if mine else f"avoids handing {name} the game"
            if not mine:
                return f"sends {name} to {what}" if gained else f"keeps {name} from {what}"
            again = self._throw_to_come(self.good)
            if again == self._throw_to_come(self.bad) == "roll":
                return None
            # A tile that only carries the pawn is no reason if the other option goes further.
            is_carried = not again and self.good.pawns[seat].tile != tile
            if gained and is_carried and self.further[seat] < 0:
                return None
            return f"{'reaches' if gained else 'avoids'} {what}{self._effect(gained)}"
        # A footstep, an arrow or a duel that may come says less than the tiles already gained.
        if tile != WIN and tile not in CARD_AT and self.further[self.me] > 0:
            return None
        if CARD_AT.get(tile) in SWAPS:
            what = f"a swap at {what}"
        what = f"steering to {what}" if when == "later" else f"{what} with the next throw"
        whose, kind = "your" if mine else f"{name}'s", "chance" if gained == mine else "risk"
        odds = self._odds(ours.chance, theirs.chance)
        return f"{'raises' if gained else 'cuts'} {whose} {kind} of {what}: {odds}"

    def _effect(self, gained: bool) -> str:
        option, after = (self.better, self.good) if gained else (self.worse, self.bad)
        kind = pending(after).kind
        if kind == "duel" and duel_is_unusual(after):
            note = duel_note(after)
            return f" ({note[0].lower()}{note[1:-1]})"
        return "" if kind in ("duel", "arrow") else f" ({what_follows(self.state, option)})"

    def _odds(self, ours: float, theirs: float) -> str:
        return f"{percent(ours)}, against {percent(theirs)} after {self.other}"
