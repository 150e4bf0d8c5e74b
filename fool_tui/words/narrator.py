"""Happenings in plain words. Our own words are ASCII, so that any terminal can show them."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple, assert_never

from engine import Setup, Step
from engine import happenings as h
from engine.board import HOME_TILE, LAST_TILE
from engine.cards import CARD_AT, Card
from engine.happenings import LANDING_CAUSES
from engine.rules import steps_of
from fool_tui.words.tiles import CARD_WORDS, in_sentence

Tone = Literal["turn", "throw", "move", "card", "duel", "note", "win"]


class Sentence(NamedTuple):
    """One sentence. `template` is all ours, with {n} for seat n's name, so names stay text."""

    tone: Tone
    template: str

    def parts(self) -> Iterator[str | int]:
        """Our words, and between them the seats whose names go there."""
        first, *rest = self.template.split("{")
        yield first
        for piece in rest:
            seat, words = piece.split("}")
            yield int(seat)
            yield words

    def text(self, names: Sequence[str]) -> str:
        return self.template.format(*names)


class LogLine(NamedTuple):
    order: int  # of its first happening
    turn: int | None  # the number of the turn that it opens
    sentence: Sentence


def narrate(step: Step) -> list[Sentence]:
    """The step's story; a happening that the next one tells better has no line."""
    return [line for happening in step.happenings if (line := tell(happening, step))]


def story(step: Step) -> list[str]:
    return [line.text(step.state.setup.names) for line in narrate(step)]


def log_lines(steps: Sequence[Step], number: int, told: int | None = None) -> list[LogLine]:
    """An event's story for the screen, where a throw, its choice and its walk are one sentence.

    With `told`, only so many of its happenings are known yet.
    """
    step, lines = steps[number], list[LogLine]()
    happenings = step.happenings[:told]
    thrown_in = number - 1 if _takes_dice(step.happenings[0]) else number
    threw, last = steps[thrown_in].happenings[0], steps[max(thrown_in - 1, 0)].happenings[-1]
    turn = last.number if isinstance(last, h.TurnBegan) else None
    for order, happening in enumerate(happenings):
        match happening:
            case h.TurnBegan():
                turn = happening.number
            case h.Moved(cause="roll") if order == 1 and isinstance(threw, h.Threw):
                lines[0] = lines[0]._replace(sentence=_plain_move(threw, happening))
            case _ if line := tell(happening, step):
                lines.append(LogLine(order, turn, line))
                turn = None
    return lines


def _plain_move(threw: h.Threw, move: h.Moved) -> Sentence:
    how = "walks" if abs(move.steps) == sum(threw.faces) else f"takes {abs(move.steps)},"
    dice = "+".join(map(str, threw.faces))
    return Sentence("move", f"{_rolls(threw)} {dice} and {how} {_way(move)}.")


def is_retold(steps: Sequence[Step], number: int) -> bool:
    """Whether this event is a throw that the next event's sentence takes in."""
    return number + 1 < len(steps) and _takes_dice(steps[number + 1].happenings[0])


def _takes_dice(happening: h.Happening) -> bool:
    return isinstance(happening, h.Chose) and happening.question.about == "move"


def tell(happening: h.Happening, step: Step) -> Sentence | None:
    """One of the step's happenings in words."""
    seat, setup = happening.seat, step.state.setup
    who = _name(seat)
    match happening:
        case h.TurnBegan(number=number):
            return Sentence("turn", f"Turn {number}: {who}")
        case h.Threw():
            return Sentence("throw", _throw(happening))
        case h.Chose():
            return Sentence("note", f"{who} {_choice(happening, setup)}.")
        case h.Moved():
            shifted = happening.cause not in LANDING_CAUSES
            aside = _no_win(step, seat, happening.end) if shifted else ""
            return Sentence("move", _move(happening) + aside)
        case h.Swapped(other=other, tile=tile, other_tile=other_tile):
            swap = f"{who} to {tile} and {_name(other)} to {other_tile}"
            aside = _no_win(step, seat, tile) or _no_win(step, other, other_tile)
            words = f"{_subject(happening.cause)} swaps {swap}.{aside}"
            return Sentence("move", words)
        case h.Turned() if happening.homeward:
            return Sentence("note", f"{who} turns for home: stop on {HOME_TILE} to win.")
        case h.Turned():
            return Sentence("note", f"{who} is below {HOME_TILE} and must reach {LAST_TILE} again.")
        case h.TileActed():
            return _tile(happening, setup)
        case h.Fizzled(reason=reason):
            return Sentence("note", _FIZZLES[reason].format(who))
        case h.ShieldGained():
            return Sentence("note", f"{who} gains a shield.")
        case h.ShieldSpent(cause=cause):
            return Sentence("note", f"{who}'s shield cancels {_cause(cause)}.")
        case h.Owed(card=card):
            return Sentence("note", CARD_WORDS[card].owed_gained.format(who))
        case h.TurnSkipped(cause=cause):
            return Sentence("note", f"{who} sits out for {in_sentence(cause)}.")
        case h.DuelBegan(rival=rival, tile=tile):
            return Sentence("duel", f"{who} and {_name(rival)} duel on {tile}.")
        case h.DuelDecided(faces=faces, winner=winner):
            if winner is None:
                return Sentence("duel", f"A tie at {faces[0]}: both throw again.")
            # "wins" is kept for the game itself, which scripts and screen readers wait for.
            score = f"{max(faces)} to {min(faces)}"
            return Sentence("duel", f"{_name(winner)} takes the duel, {score}.")
        case h.Won():
            return Sentence("win", f"{who} wins!")
        case _:
            assert_never(happening)


_FIZZLES = {
    "acted already": "That tile has acted once, so {} rests.",
    "nothing to copy": "Nothing has acted yet, so {} rests.",
    "no free tile": "No plain tile is free, so {} rests.",
    "has shield": "{} has a shield already.",
    "overshoot": f"That would pass {HOME_TILE}, so {{}} stays.",
    "asleep": "It sleeps: {} took one die, and a swap needs both.",
}


def _name(seat: int) -> str:
    return f"{{{seat}}}"


def _cause(cause: h.Cause) -> str:
    return in_sentence(cause) if isinstance(cause, Card) else f"the {cause}"


def _subject(cause: h.Cause) -> str:
    words = _cause(cause)
    return words[0].upper() + words[1:]


def _throw(threw: h.Threw) -> str:
    who, faces, question = _name(threw.seat), threw.faces, threw.question
    shown = f"{faces[0]}+{faces[1]} = {sum(faces)}" if len(faces) > 1 else str(faces[0])
    if question.kind != "roll":
        return f"{who} throws {shown} for the {question.kind}."
    return f"{_rolls(threw)} {shown}."


def _rolls(threw: h.Threw) -> str:
    return f"{_name(threw.seat)} rolls{' again,' if threw.question.card else ''}"


def _choice(chose: h.Chose, setup: Setup) -> str:
    _, option, question = chose
    if question.about == "move":
        steps = steps_of(question, option)
        return "takes both dice" if option == "both" else f"takes the {steps} alone"
    return f"chooses {_name(setup.names.index(option)) if question.about == 'player' else option}"


def _move(move: h.Moved) -> str:
    who = _name(move.seat)
    if move.start == move.end and not move.bounced:
        return f"{_subject(move.cause)} leaves {who} on {move.end}, the path's end."
    way = _way(move, f"from {move.start} ")
    if move.cause == "roll":
        return f"{who} walks {way}."
    return f"{_subject(move.cause)} moves {who} {way}."


def _way(move: h.Moved, start: str = "") -> str:
    if move.bounced and move.start < LAST_TILE:
        return f"{start}up to {LAST_TILE} and back to {move.end}"
    return f"{'back ' if move.end < move.start else ''}{start}to {move.end}"


def _no_win(step: Step, seat: int, tile: int) -> str:
    """An outward pawn that is shifted onto the World, or next to it, only looks like a winner."""
    pawn = step.state.pawns[seat]
    if pawn.homeward or pawn.tile != tile or tile not in (HOME_TILE, HOME_TILE + 1):
        return ""
    why = f"{_name(seat)} is still outward, and must touch {LAST_TILE} first."
    return f" No win yet: {why}" if tile == HOME_TILE else f" {why}"


def _tile(acted: h.TileActed, setup: Setup) -> Sentence | None:
    who, card = _name(acted.seat), CARD_AT.get(acted.tile)
    way = setup.board.arrows.get(acted.tile)
    if card:
        what = in_sentence(card)
    elif way:
        what = f"a {way} arrow"
    else:
        what = f"a footstep of {setup.board.footsteps[acted.tile]}"
    tone: Tone = "card" if card else "note"
    if acted.copied:
        return Sentence(tone, f"The Hierophant copies {what} for {who}.")
    return Sentence(tone, f"{who} meets {what}.") if card or way else None
