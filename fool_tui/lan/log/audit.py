"""Checking a LAN game's signatures and dice from its file alone, and saying what that proves.

A throw is proven only if two people had a share in it. A person who is alone with bots holds
every share, so their program could have chosen the dice, although each signature is sound.
"""

from dataclasses import dataclass, replace

from engine import FoolError
from fool_tui.lan.log.events import SignedThrow
from fool_tui.lan.log.ledger import Draft, Ledger
from fool_tui.storage.recording import Recording
from fool_tui.words.phrases import sentence

# Short enough to read aloud, and too long to forge another ending for.
HASH_DIGITS_SHOWN = 16


@dataclass(frozen=True)
class Proof:
    """What a LAN game's log proves."""

    game_id: str
    events: int = 0  # how many have sound signatures and dice
    proven_events: int = 0  # how many come before the first throw that rests on one person
    last_hash: str | None = None  # of the set-up and every sound entry
    alone: str | None = None  # the person on whom the later events rest
    problem: str | None = None

    @property
    def proven(self) -> bool:
        return self.problem is None and self.alone is None

    @property
    def fingerprint(self) -> str:
        """What two players compare, to see that their files end alike."""
        shown = f", last hash {self.last_hash[:HASH_DIGITS_SHOWN]}" if self.last_hash else ""
        return f"game {self.game_id}{shown}"

    @property
    def claim(self) -> str:
        """How much is proven, as a phrase."""
        if self.problem:
            return self.problem
        if self.alone is None:
            return "dice and signatures verified"
        if self.proven_events == 0:
            return f"no throw is proven: the dice rest on {self.alone} alone"
        return (
            f"proven up to event {self.proven_events}; "
            f"after that the dice rest on {self.alone} alone"
        )

    def sentences(self) -> list[str]:
        """The claim and the fingerprint, to show at a game's end."""
        return [f"{sentence(text)}." for text in (self.claim, self.fingerprint)]

    def remark_after(self, number: int) -> str | None:
        """A sentence for the place in the story where the proven events end."""
        if self.alone is None or not 0 < number == self.proven_events:
            return None
        return f"The proof ends here. From now on, {self.alone}'s program could choose the dice."


def proof_of(recording: Recording) -> Proof:
    """Check every record of a LAN game."""
    game_id = recording.header.id
    try:
        ledger = Ledger(Draft(recording.records[0]))
    except FoolError as error:
        return Proof(game_id, problem=f"the set-up proves nothing: {error}")
    for record in recording.records[1:]:
        try:
            ledger.read(record)
        except FoolError as error:
            sound = ledger.point.events
            is_event = record["type"] in ("throw", "choice")
            what = f"event {sound + 1}" if is_event else f"the record after event {sound}"
            return replace(_weigh(game_id, ledger), problem=f"{what} is not proven: {error}")
    return _weigh(game_id, ledger)


def _weigh(game_id: str, ledger: Ledger) -> Proof:
    last = ledger.point
    problem = ledger.accusation
    proof = Proof(game_id, last.events, last.events, last.head.hex(), problem=problem)
    # The set-up counts too: one person with bots has no proof even before the first throw.
    steps = zip(ledger.points, ledger.entries, strict=False)
    before_throws = (point for point, entry in steps if isinstance(entry, SignedThrow))
    for point in [ledger.points[0], *before_throws]:
        if len(point.shares) == 1:
            (seat,) = point.shares
            return replace(proof, proven_events=point.events, alone=ledger.terms.names[seat])
    return proof
