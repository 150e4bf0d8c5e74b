import pytest

from fool_tui.table.pace import PACES
from fool_tui.ui.board.animation import frames
from fool_tui.ui.board.scene import scene_at
from tests.support.games import played, random_game, setup_of


def test_dice_tumble_and_then_the_pawn_walks_each_tile_off_86_and_back():
    history = played(setup_of(Ann=81, Bob=1), "4 4")
    scenes = [scene for scene, _ in frames(history, 1, PACES["normal"])]
    assert [scene.rolling for scene in scenes[:4]] == [True, True, True, False]
    assert [die.face for die in scenes[3].dice] == [4, 4]
    assert [scene.state.pawns[0].tile for scene in scenes[4:]] == [82, 83, 84, 85, 86, 85, 84, 83]


@pytest.mark.parametrize("seed", range(5))
def test_every_step_ends_where_the_engine_says_and_before_a_bot_moves(seed):
    history, pace = random_game(setup_of(Ann=1, Bob=1, Cy=1), seed), PACES["normal"]
    for number, step in enumerate(history.steps[1:], 1):
        shown = list(frames(history, number, pace))
        assert sum(seconds for _, seconds in shown) < pace.pause_after(step)
        assert not shown or shown[-1][0].state.tiles == step.state.tiles
        assert scene_at(history, number).state is step.state
