"""What a replay says about its file: damage, what the table did, and which events are proven."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from textual.widget import Widget

from fool_tui.storage.notes import Notes
from fool_tui.storage.recording import Recording
from fool_tui.storage.records import FOR_GOOD
from fool_tui.storage.story import asides
from fool_tui.ui.theme.look import Look
from fool_tui.ui.theme.rows import Row
from fool_tui.ui.widgets.background import in_thread
from fool_tui.words.phrases import sentence

if TYPE_CHECKING:
    from fool_tui.lan.log.audit import Proof


class Provenance:
    """A LAN game is checked in a thread, and again whenever its file has changed."""

    def __init__(self, owner: Widget, recording: Recording) -> None:
        self._owner, self._recording = owner, recording
        self._proof: Proof | None = None
        self._checking = self._stale = False

    def check(self, on_checked: Callable[[], None]) -> None:
        def take(proof: "Proof") -> None:
            if proof.problem and not (self._proof and self._proof.problem):
                self._owner.notify(sentence(proof.problem), severity="error")
            self._proof, self._checking = proof, False
            on_checked()
            if self._stale:
                self.check(on_checked)

        self._stale = self._checking
        if self._recording.header.over_lan and not self._checking:
            self._checking, frozen = True, self._recording.snapshot()
            in_thread(self._owner, lambda: _proof_of(frozen), take, "audit")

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

    def asides(self, look: Look, notes: Notes) -> dict[int, list[Row]]:
        """Lines for the log, by event. A person's note comes last."""
        recording, proof = self._recording, self._proof
        last, lines = recording.history.count, asides(recording)
        if proof:
            if remark := proof.remark_after(proof.proven_events):
                lines.append((proof.proven_events, remark))
            claim, fingerprint = proof.sentences()
            lines += [(0, claim), (0, fingerprint)]
            # One line at the end, which leaves a small log room for the win.
            if proof.problem and last:
                lines.append((last, claim))
            elif proof.events:  # not `last`, since more may have come since the check
                lines.append((proof.events, fingerprint))
        if recording.problem:
            lines.append((last, problem_of(recording)))
        rows: dict[int, list[Row]] = {}
        for number, text in lines:
            rows.setdefault(number, []).append([look.span(text, "accent")])
        for number, text in notes.items():
            rows.setdefault(number, []).append([look.span("Note: ", "mystic"), look.span(text)])
        return rows


def _proof_of(recording: Recording) -> "Proof":
    from fool_tui.lan.log.audit import proof_of

    return proof_of(recording)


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
