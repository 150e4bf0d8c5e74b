"""What each card, footstep and arrow does to the pawn that lands on it."""

from collections.abc import Callable

from engine import cards
from engine.board import DIRECTIONS, FIRST_TILE, LAST_TILE
from engine.cards import CARD_AT, Card
from engine.happenings import Fizzled, Owed, ShieldGained, TileActed
from engine.play import Play
from engine.state import Question


def act(play: Play, tile: int, copied: bool = False) -> None:
    """Let a special tile take effect, from wherever the pawn stands."""
    play.happenings.append(TileActed(play.turn, tile, copied))
    if tile != cards.HIEROPHANT.tile:
        play.last_special = tile
    board = play.setup.board
    card = CARD_AT.get(tile)
    if play.one_die and card in cards.SWAPS and play.setup.rules.swap == "both":
        play.happenings.append(Fizzled(play.turn, "asleep"))
    elif card:
        EFFECTS[card](play, card)
    elif steps := board.footsteps.get(tile):
        play.walk(steps * play.direction, "footstep")
    else:
        direction = DIRECTIONS[board.arrows[tile]]
        if direction > 0 or not play.shielded(play.turn, "arrow"):
            play.question = Question(play.turn, "arrow", 1, direction=direction)


def roll_again(play: Play, card: Card) -> None:
    play.ask_roll(card)


def choose_player(play: Play, card: Card) -> None:
    others = play.others()
    if len(others) == 1:
        ON_CHOSEN_PLAYER[card](play, card, others[0])
    else:
        names = tuple([play.setup.names[seat] for seat in others])
        play.question = Question(play.turn, "choice", 0, names, card)


def claim_next_turn(play: Play, card: Card) -> None:
    play.pawns[play.turn] = play.pawns[play.turn]._replace(owed=card)
    play.happenings.append(Owed(play.turn, card))


def curse_next_turn(play: Play, card: Card) -> None:
    if not play.shielded(play.turn, card):
        claim_next_turn(play, card)


def magician(play: Play, card: Card, chosen: int) -> None:
    play.swap(chosen, card)


def empress(play: Play, card: Card) -> None:
    for seat in (play.turn, *play.others()):
        play.shift(seat, 1, card)


def emperor(play: Play, card: Card, chosen: int) -> None:
    play.push_back(chosen, 2, card)


def hierophant(play: Play, card: Card) -> None:
    if play.last_special is None:
        play.happenings.append(Fizzled(play.turn, "nothing to copy"))
    else:
        act(play, play.last_special, copied=True)


def lovers(play: Play, card: Card, chosen: int) -> None:
    play.shift(play.turn, 2, card)
    play.shift(chosen, 2, card)


def chariot(play: Play, card: Card) -> None:
    play.shift(play.turn, 3, card)


def strength(play: Play, card: Card) -> None:
    pawn = play.pawns[play.turn]
    play.pawns[play.turn] = pawn._replace(shield=True)
    gain = Fizzled(play.turn, "has shield") if pawn.shield else ShieldGained(play.turn)
    play.happenings.append(gain)


def justice(play: Play, card: Card) -> None:
    play.swap(play.others()[0], card)


def hanged_man(play: Play, card: Card) -> None:
    play.push_back(play.turn, 3, card)
    play.ask_roll(card)


def death(play: Play, card: Card) -> None:
    if play.setup.rules.death == "override" or not play.shielded(play.turn, card):
        play.jump(play.turn, FIRST_TILE, card)


def tower(play: Play, card: Card) -> None:
    play.push_back(play.turn, 5, card)


def star(play: Play, card: Card) -> None:
    here = play.pawns[play.turn].tile
    held = {pawn.tile for pawn in play.pawns}
    for tile in range(here + 1, LAST_TILE + 1):
        if tile not in held and tile not in play.setup.board.special:
            play.shift(play.turn, tile - here, card)
            return
    play.happenings.append(Fizzled(play.turn, "no free tile"))


def moon(play: Play, card: Card, chosen: int) -> None:
    play.push_back(chosen, 3, card)
    for seat in play.others():
        tile = play.pawns[seat].tile
        if tile != card.tile:
            play.shift(seat, 1 if tile < card.tile else -1, card)


def sun(play: Play, card: Card) -> None:
    for seat in play.others():
        play.push_back(seat, 1, card)


def judgement(play: Play, card: Card) -> None:
    play.walk(play.total, card)


def world(play: Play, card: Card) -> None:
    # A homeward pawn has won before it gets here.
    play.jump(play.turn, LAST_TILE, card)


EFFECTS: dict[Card, Callable[[Play, Card], None]] = {
    cards.FOOL: roll_again,
    cards.MAGICIAN: choose_player,
    cards.HIGH_PRIESTESS: curse_next_turn,
    cards.EMPRESS: empress,
    cards.EMPEROR: choose_player,
    cards.HIEROPHANT: hierophant,
    cards.LOVERS: choose_player,
    cards.CHARIOT: chariot,
    cards.STRENGTH: strength,
    cards.HERMIT: claim_next_turn,
    cards.WHEEL: roll_again,
    cards.JUSTICE: justice,
    cards.HANGED_MAN: hanged_man,
    cards.DEATH: death,
    cards.TEMPERANCE: claim_next_turn,
    cards.DEVIL: curse_next_turn,
    cards.TOWER: tower,
    cards.STAR: star,
    cards.MOON: choose_player,
    cards.SUN: sun,
    cards.JUDGEMENT: judgement,
    cards.WORLD: world,
}

ON_CHOSEN_PLAYER: dict[Card, Callable[[Play, Card, int], None]] = {
    cards.MAGICIAN: magician,
    cards.EMPEROR: emperor,
    cards.LOVERS: lovers,
    cards.MOON: moon,
}
