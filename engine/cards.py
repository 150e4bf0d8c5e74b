"""The 22 Major Arcana and where they stand. What they do is in `effects`."""

from typing import Literal, NamedTuple


class Card(NamedTuple):
    number: int
    tile: int
    name: str


FOOL = Card(0, 4, "The Fool")
MAGICIAN = Card(1, 8, "The Magician")
HIGH_PRIESTESS = Card(2, 13, "The High Priestess")
EMPRESS = Card(3, 17, "The Empress")
EMPEROR = Card(4, 20, "The Emperor")
HIEROPHANT = Card(5, 23, "The Hierophant")
LOVERS = Card(6, 25, "The Lovers")
CHARIOT = Card(7, 29, "The Chariot")
STRENGTH = Card(8, 33, "Strength")
HERMIT = Card(9, 36, "The Hermit")
WHEEL = Card(10, 40, "Wheel of Fortune")
JUSTICE = Card(11, 43, "Justice")
HANGED_MAN = Card(12, 46, "The Hanged Man")
DEATH = Card(13, 49, "Death")
TEMPERANCE = Card(14, 56, "Temperance")
DEVIL = Card(15, 59, "The Devil")
TOWER = Card(16, 64, "The Tower")
STAR = Card(17, 69, "The Star")
MOON = Card(18, 72, "The Moon")
SUN = Card(19, 75, "The Sun")
JUDGEMENT = Card(20, 80, "Judgement")
WORLD = Card(21, 82, "The World")

ARCANA = (
    FOOL, MAGICIAN, HIGH_PRIESTESS, EMPRESS, EMPEROR, HIEROPHANT, LOVERS, CHARIOT, STRENGTH,
    HERMIT, WHEEL, JUSTICE, HANGED_MAN, DEATH, TEMPERANCE, DEVIL, TOWER, STAR, MOON, SUN,
    JUDGEMENT, WORLD,
)  # fmt: skip
CARD_AT = {card.tile: card for card in ARCANA}
SWAPS = (MAGICIAN, JUSTICE)

# What a card can do to its player's next turn. Match on these with `assert_never`.
Claim = Literal["skip", "walk", "halve", "steer"]
CLAIMS: dict[Card, Claim] = {
    HIGH_PRIESTESS: "skip",
    HERMIT: "walk",
    TEMPERANCE: "halve",
    DEVIL: "steer",
}
