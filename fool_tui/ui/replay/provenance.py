"""What a replay says about its file: damage, hand-overs, and whether the dice check out."""

from dataclasses import dataclass

from textual.message import Message
from textual.widget import Widget

from fool_tui.storage.recording import Recording
from fool_tui.ui.theme.look import Look
from fool_tui.ui.theme.rows import Row
from fool_tui.words.phrases import sentence


@dataclass
class Audited(Message):
    sound: bool
    verdict: str


def request_audit(owner: Widget, recording: Recording) -> None:
    frozen = recording.snapshot()

    def work() -> None:
        from fool_tui.lan.log.audit import audit

        _, problem = audit(frozen)
        verdict = f"Not proven: {problem}" if problem else "The dice and signatures were verified."
        owner.post_message(Audited(problem is None, verdict))

    owner.run_worker(work, group="audit", thread=True, exclusive=True)


def problem_of(recording: Recording) -> str:
    return f"{sentence(recording.problem or '')}. All before that is sound."


def annotations(recording: Recording, verdict: str | None, look: Look) -> dict[int, list[Row]]:
    """Asides for the log, by event."""
    names, last = recording.header.setup.names, recording.history.count
    notes = [
        (one.after, f"{names[one.seat]}'s seat went to a bot.") for one in recording.hand_overs
    ]
    if verdict:
        notes += [(number, verdict) for number in {0, last}]
    if recording.problem:
        notes.append((last, problem_of(recording)))
    asides: dict[int, list[Row]] = {}
    for number, text in notes:
        asides.setdefault(number, []).append([look.span(text, "accent")])
    return asides
