"""A throw looked back on: how lucky it was, and what else could have come."""

from engine import Choice, State, Throw, apply
from engine import happenings as h
from engine.cards import CARD_AT
from engine.odds.chances import best_option, estimate
from engine.outlook import faces_matter, throws
from fool_tui.words.phrases import percent, points, with_article
from fool_tui.words.tiles import short_name

# Throws that are this close in winning chance are within the estimate's own error.
_NOTABLE = 0.01


def throw_luck(before: State, throw: Throw) -> list[str]:
    """Up to three short lines, the verdict first. It may solve the board, so use a thread."""
    seat = throw.seat
    weights = dict(throws(before))
    chances = {faces: estimate(apply(before, Throw(seat, faces))[0])[seat] for faces in weights}
    best, worst = max(chances, key=chances.__getitem__), min(chances, key=chances.__getitem__)
    if chances[best] - chances[worst] < _NOTABLE:
        return ["Any throw was about as good."]
    got = estimate(apply(before, throw)[0])[seat]
    luck = got - sum(chances[faces] * weight for faces, weight in weights.items())
    lines = [_verdict(luck, [(chances[faces] - got, weight) for faces, weight in weights.items()])]
    for title, faces in (("Best", best), ("Worst", worst)):
        if chances[faces] != got:
            other = _throw_and_end(before, Throw(seat, faces))
            lines.append(f"{title} was {other}: {percent(chances[faces])} to win.")
    return lines


def _verdict(luck: float, gains: list[tuple[float, float]]) -> str:
    """`gains` has what each possible throw would have added to this one's chance, and its odds."""
    if abs(luck) < _NOTABLE:
        return f"An average throw: {points(luck)} points."
    word, beyond = ("Lucky", "better") if luck > 0 else ("Unlucky", "worse")
    share = sum(weight for gain, weight in gains if gain * luck > 0)
    rank = f"{percent(share)} of throws were {beyond}" if share else f"no throw was {beyond}"
    return f"{word}: {points(luck)} points; {rank}."


def _throw_and_end(before: State, throw: Throw) -> str:
    """Such as "a 5 (Death, to 1)". Whoever has a choice after the throw takes the best option."""
    state, happenings = apply(before, throw)
    while state.question and state.question.options:
        state, more = apply(state, Choice(state.question.seat, best_option(state)))
        happenings += more
    tiles = [each.tile for each in happenings if isinstance(each, h.TileActed)]
    notes = [short_name(CARD_AT[tile]) for tile in tiles if tile in CARD_AT]
    if state.pawns[throw.seat].tile != before.pawns[throw.seat].tile:
        notes.append(f"to {state.pawns[throw.seat].tile}")
    faces = throw.faces
    shown = f"{faces[0]}+{faces[1]}" if faces_matter(before) else with_article(str(sum(faces)))
    return f"{shown} ({', '.join(notes)})" if notes else shown
