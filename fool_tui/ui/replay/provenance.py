"""What a replay says about its file: damage, what the table did, and which events are proven."""

from typing import TYPE_CHECKING

from fool_tui.storage.notes import Notes
from fool_tui.storage.recording import Recording
from fool_tui.storage.records import FOR_GOOD
from fool_tui.storage.story import asides
from fool_tui.ui.theme.look import Look
from fool_tui.ui.theme.rows import Row
from fool_tui.words.phrases import sentence

if TYPE_CHECKING:
    from fool_tui.lan.log.audit import Proof


def proof_word(proof: "Proof | None", number: int) -> str:
    """One word for the timeline, about the event at the cursor."""
    if proof is None:
        return ""
    if proof.problem:
        return "UNPROVEN"
    if proof.alone and not 0 < number <= proof.proven_events:  # at 0, it is about the game
        return "unproven"
    return "verified" if number <= proof.events else ""


def log_asides(
    look: Look, recording: Recording, notes: Notes, proof: "Proof | None" = None
) -> dict[int, list[Row]]:
    """Lines for the log, by event. A person's note comes last."""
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
