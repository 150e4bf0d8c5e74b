"""One game's review, to read or as JSON."""

from collections.abc import Iterator

from rich.cells import cell_len
from rich.text import Text

from engine import Choice, Step
from engine.cards import CARD_AT
from engine.happenings import DuelDecided, Moved, Swapped, Threw, TileActed, Won
from engine.odds import Review
from fool_tui.analysis.choices import decision_at
from fool_tui.analysis.printing import WIDTH, Ink, column, heading, paragraph, step_of
from fool_tui.analysis.wording import EXPLANATION, dice_and_choices, highlights
from fool_tui.storage.recording import Recording
from fool_tui.words.phrases import percent, points
from fool_tui.words.tiles import short_name

_SEAT_COLOURS = ("yellow", "cyan", "magenta", "green", "blue", "red")
_WIDEST_NAME = 14


def review_json(recording: Recording, review: Review) -> Iterator[dict[str, object]]:
    names = recording.header.setup.names
    for number, event in enumerate(recording.history.events, 1):
        verdict = review.verdicts[number]
        line: dict[str, object] = {
            "event": number,
            "player": names[event.seat],
            "answered_by": recording.answerer(number),
            "chances": dict(zip(names, review.chances[number], strict=True)),
            "luck": dict(zip(names, verdict.luck, strict=True)),
            "mistake": verdict.mistake if recording.is_own(number) else 0.0,
            "best": verdict.best,
            "turning_point": number in review.turning_points,
        }
        if decision := decision_at(recording, number, verdict.options):
            line |= {"options": verdict.options, "reason": decision.reason or None}
        yield line


def event_table(recording: Recording, review: Review) -> Iterator[Text]:
    steps, names = recording.history.steps, recording.header.setup.names
    each = 8 if len(names) < 5 else 6
    name_width = min(max(map(cell_len, names)), 8)
    room = WIDTH - 9 - name_width - each * len(names)
    yield from heading("Event by event", "estimated chances of winning; * marks a turning point")
    header = Text(" " * (WIDTH - each * len(names)))
    for name, colour in zip(names, _SEAT_COLOURS, strict=False):
        cut = column(name, each - 1).rstrip()
        header.append(" " * (each - cell_len(cut)) + cut, colour)
    yield header
    for number, (step, chances) in enumerate(zip(steps, review.chances, strict=True)):
        turning = number in review.turning_points
        line = Text(f"{number:>6}{'*' if turning else ' '} ", "bold" if turning else "")
        seat = step.event.seat if step.event else 0
        line.append(column(names[seat] if number else "", name_width), _SEAT_COLOURS[seat])
        by = "" if number == 0 or recording.is_own(number) else "(bot) "
        line.append(f" {column(by + _in_brief(step), room)}")
        yield line.append("".join(f"{percent(chance):>{each}}" for chance in chances))


def summary(recording: Recording, review: Review, ink: Ink) -> Iterator[Text]:
    history, names = recording.history, recording.header.setup.names
    width = min(max(map(cell_len, names)), _WIDEST_NAME)
    labels = [
        Text.assemble("  ", (column(name, width), colour), " ")
        for name, colour in zip(names, _SEAT_COLOURS, strict=False)
    ]
    yield from heading("Chances of winning", "from the first throw to the last")
    for seat, label in enumerate(labels):
        chances = [step[seat] for step in review.chances]
        curve = Text(_curve(chances, WIDTH - width - 13, ink), _SEAT_COLOURS[seat])
        yield Text.assemble(label, f"{percent(chances[0]):>4} ", curve, f" {percent(chances[-1])}")

    yield from heading("Luck and mistakes")
    yield Text(f"{'':{width + 3}}{'luck':>8}{'mistakes':>10}{'choices':>9}", "dim")
    own = [event for n, event in enumerate(history.events, 1) if recording.is_own(n)]
    for seat, label in enumerate(labels):
        choices = sum(isinstance(event, Choice) and event.seat == seat for event in own)
        luck, mistakes = points(review.luck[seat]), 100 * review.mistakes[seat]
        yield label + f"{luck:>8}{mistakes:>10.1f}{choices:>9}"
    yield from paragraph(EXPLANATION, 2, "dim")
    if account := dice_and_choices(review, names):
        yield from heading("Dice or choices")
        for line in account:
            yield from paragraph(line, 2)
    for title, entries in highlights(recording, review).items():
        yield from heading(title)
        for entry in entries:
            yield from paragraph(entry.title, 2, "cyan")
            yield from paragraph(entry.story, 4)


def _curve(chances: list[float], width: int, ink: Ink) -> str:
    """One column for each stretch of events, showing the chance at its end."""
    samples = [chances[round(x * (len(chances) - 1) / (width - 1))] for x in range(width)]
    return "".join(ink.heights[step_of(chance, len(ink.heights))] for chance in samples)


def _in_brief(step: Step) -> str:
    """Such as "3+4, Death, to 1"."""
    event, first = step.event, step.happenings[0]
    if event is None:
        return "the start"
    parts = [f"picks {event.option}" if isinstance(event, Choice) else ""]
    if isinstance(first, Threw):
        kind = "" if first.question.kind == "roll" else f"{first.question.kind} "
        parts = [kind + "+".join(map(str, first.faces))]
    moved = False
    for happening in step.happenings:
        if isinstance(happening, TileActed) and happening.tile in CARD_AT:
            parts.append(short_name(CARD_AT[happening.tile]))
        elif isinstance(happening, DuelDecided) and happening.winner is None:
            parts.append("a tie")
        elif isinstance(happening, Won):
            return ", ".join([*parts, f"{step.state.setup.names[happening.seat]} wins"])
        moved |= isinstance(happening, Moved | Swapped) and happening.seat == event.seat
    return ", ".join([*parts, f"to {step.state.pawns[event.seat].tile}"] if moved else parts)
