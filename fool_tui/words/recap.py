"""What has happened to one player since their last turn began, in a few short sentences."""

from collections.abc import Iterator, Sequence

from engine import Step, cards
from engine import happenings as h
from engine.board import LAST_TILE
from engine.cards import CARD_AT, Card
from fool_tui.words.narrator import Sentence
from fool_tui.words.tiles import in_sentence, short_name


def since_last_turn(steps: Sequence[Step], seat: int) -> list[Sentence]:
    """Their own last turn in one sentence, then all that has befallen them since, in order.

    `steps` ends with the position on show. It reads the same all through the player's turn.
    """
    first, end = _span(steps, seat)
    if first >= end:
        return []
    before = steps[first - 1].state
    turns: list[tuple[int, list[h.Happening]]] = [(before.turn, [])]
    for happening in (each for step in steps[first:end] for each in step.happenings):
        if isinstance(happening, h.TurnBegan):
            turns.append((happening.seat, []))
        else:
            turns[-1][1].append(happening)
    lines = []
    if before.turn == seat:
        lines.append(_own_turn(turns.pop(0)[1], seat, before.pawns[seat].tile))
    for actor, happenings in turns:
        lines += _befell(happenings, seat, actor)
    return lines


def _span(steps: Sequence[Step], seat: int) -> tuple[int, int]:
    """The events from the first of the seat's last turn up to its present turn, as a slice."""
    end = len(steps)
    now = steps[-1].state
    while end > 1 and now.turn == seat and steps[end - 2].state.turn_number == now.turn_number:
        end -= 1
    first = end - 1
    while first > 1 and steps[first - 1].state.turn != seat:
        first -= 1
    while first > 1 and steps[first - 2].state.turn_number == steps[first - 1].state.turn_number:
        first -= 1
    return max(first, 1), end


def _own_turn(happenings: list[h.Happening], seat: int, start: int) -> Sentence:
    tiles, met = [start], []
    for happening in happenings:
        match happening:
            case h.Moved() if happening.seat == seat:
                tiles += happening.path
            case h.Swapped():
                tiles.append(happening.tile)
            case h.TileActed(tile=tile) if happening.seat == seat and tile in CARD_AT:
                met.append(short_name(CARD_AT[tile]))
            case h.Fizzled(reason="asleep"):
                met[-1] += " asleep"
            case h.DuelBegan():
                met.append("a duel")
    furthest = max(tiles, key=lambda tile: abs(tile - start))
    if tiles[-1] != start:
        went = f"went from {start} to {tiles[-1]}"
    elif furthest != start:
        went = f"went from {start} to {furthest} and back to {start}"
    else:
        went = f"stayed on {start}"
    remarks = f" ({', '.join(dict.fromkeys(met))})" if met else ""
    return Sentence("move", f"You {went}{remarks}.")


def _befell(happenings: list[h.Happening], seat: int, actor: int) -> Iterator[Sentence]:
    def by(cause: h.Cause) -> str:
        if not isinstance(cause, Card):
            return f"{{{actor}}}'s {cause}"
        if actor == seat or cause == cards.DEATH:
            return cause.name
        return f"{{{actor}}}'s {short_name(cause)}"

    for happening in happenings:
        match happening:
            case h.Swapped(other=other, tile=start, other_tile=end) if (
                other == seat and start != end
            ):
                words = f"{by(happening.cause)} swapped you from {start} to {end}."
            case _ if happening.seat != seat:
                continue
            case h.Moved(end=end, bounced=True) if happening.start < LAST_TILE:
                words = f"{by(happening.cause)} moved you to {LAST_TILE} and back to {end}."
            case h.Moved(start=start, end=end) if start != end:
                way = "back to" if end < start else "to"
                words = f"{by(happening.cause)} moved you {way} {end}."
            case h.ShieldSpent(cause=cause):
                words = f"Your shield stopped {by(cause)}."
            case h.TurnSkipped(cause=cause):
                words = f"You sat out a turn for {in_sentence(cause)}."
            case _:
                continue
        yield Sentence("note", words)
