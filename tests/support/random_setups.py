"""Any board, house rules and start tiles, for property tests."""

from hypothesis import strategies as st

from engine import Board, HouseRules, Player, Setup
from engine.board import why_not_free
from engine.house_rules import HOUSE_RULES

FREE_TILES = [tile for tile in range(1, 87) if not why_not_free(tile)]


@st.composite
def setups(draw):
    things = st.integers(1, 12) | st.sampled_from(["forward", "backward"])
    count = draw(st.integers(0, 30))
    placed = draw(st.dictionaries(st.sampled_from(FREE_TILES), things, min_size=count, max_size=30))
    board = Board(
        "Random",
        {tile: thing for tile, thing in placed.items() if isinstance(thing, int)},
        {tile: thing for tile, thing in placed.items() if isinstance(thing, str)},
    )
    rules = {name: draw(st.sampled_from(list(values))) for name, values in HOUSE_RULES.items()}
    starts = draw(st.lists(st.just(1) | st.integers(1, 86), min_size=2, max_size=6))
    players = [Player(f"P{seat}", start=start) for seat, start in enumerate(starts)]
    return Setup(players, board, HouseRules(**rules))


# Hardly anybody finishes: whatever isn't an Arcana sends a pawn back.
ENDLESS = Board("Endless", arrows=dict.fromkeys(FREE_TILES, "backward"))
