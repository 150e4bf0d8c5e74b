"""What a replay says about its file: damage, what the table did, and which events are proven."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from textual.message import Message
from textual.widget import Widget

from fool_tui.storage.recording import Recording
from fool_tui.storage.records import FOR_GOOD
from fool_tui.storage.story import asides
from fool_tui.ui.theme.look import Look
from fool_tui.ui.theme.rows import Row
from fool_tui.words.phrases import sentence

if TYPE_CHECKING:
    from fool_tui.lan.log.audit import Proof


@dataclass
class Audited(Message):
    proof: "Proof"


class Provenance:
    """A LAN game is checked in a thread, and again whenever its file has changed."""

    def __init__(self, owner: Widget, recording: Recording) -> None:
        self._owner, self._recording = owner, recording
        self._proof: Proof | None = None
        self._checking = self._stale = False

    def check(self) -> None:
        """The owner gets an `Audited`, which it must hand to `take`."""
        self._stale = self._checking
        if self._checking or not self._recording.header.over_lan:
            return
        self._checking, frozen = True, self._recording.snapshot()

        def work() -> None:
            from fool_tui.lan.log.audit import proof_of

            self._owner.post_message(Audited(proof_of(frozen)))

        self._owner.run_worker(work, group="audit", thread=True)

    def take(self, audited: Audited) -> None:
        before, self._proof, self._checking = self._proof, audited.proof, False
        if (problem := audited.proof.problem) and not (before and before.problem):
            self._owner.notify(sentence(problem), severity="error")
        if self._stale:
            self.check()

    def remark(self, number: int) -> str:
        """One word for the timeline, about the event at the cursor."""
        proof = self._proof
        if proof is None:
            return ""
        if proof.problem:
            return "UNPROVEN"
        if proof.alone and not 0 < number <= proof.proven_events:  # at 0, it is about the game
            return "unproven"
        return "verified" if number <= proof.events else ""

    def asides(self, look: Look) -> dict[int, list[Row]]:
        """Lines for the log, by event."""
        recording, proof = self._recording, self._proof
        last, notes = recording.history.count, asides(recording)
        if proof:
            if remark := proof.remark_after(proof.proven_events):
                notes.append((proof.proven_events, remark))
            claim, fingerprint = proof.sentences()
            notes += [(0, claim), (0, fingerprint)]
            # One line at the end, which leaves a small log room for the win.
            if proof.problem and last:
                notes.append((last, claim))
            elif proof.events:  # not `last`, since more may have come since the check
                notes.append((proof.events, fingerprint))
        if recording.problem:
            notes.append((last, problem_of(recording)))
        rows: dict[int, list[Row]] = {}
        for number, text in notes:
            rows.setdefault(number, []).append([look.span(text, "accent")])
        return rows


def bot_tags(recording: Recording, number: int) -> dict[int, str]:
    """The seats that bots play just after this event, tagged for the players' panel."""
    taken: dict[int, str] = {}
    for change in recording.seat_changes:
        if change.after <= number and taken.get(change.seat) not in FOR_GOOD:
            taken[change.seat] = change.kind
    return {
        seat: "bot"
        for seat, player in enumerate(recording.header.setup.players)
        if player.bot or taken.get(seat) in (*FOR_GOOD, "stand_in")
    }


def problem_of(recording: Recording) -> str:
    return f"{sentence(recording.problem or '')}. All before that is sound."
