from itertools import pairwise, product

import pytest

from engine import History
from engine.odds import estimate, option_chances, review
from tests.support.games import played, random_game, setup_of


def test_a_review_has_each_steps_chances_and_the_three_largest_swings():
    history = random_game(setup_of(Ann=1, Bob=1), 3)
    reviewed = review(history)
    assert list(reviewed.chances) == [estimate(step.state) for step in history.steps]
    swings = [abs(after[0] - before[0]) for before, after in pairwise(reviewed.chances)]
    largest = sorted(range(1, history.count + 1), key=lambda number: -swings[number - 1])[:3]
    assert list(reviewed.turning_points) == sorted(largest)
    assert sum(reviewed.luck) == pytest.approx(0)
    assert reviewed.luck[history.state.winner] > 0


def test_fair_dice_bring_no_luck_on_average():
    setup = setup_of(Ann=40, Bob=70)
    luck = {
        (one, two): review(played(setup, f"{one} {two}")).luck[0]
        for one, two in product(range(1, 7), repeat=2)
    }
    assert sum(luck.values()) == pytest.approx(0)
    assert luck[4, 5] == min(luck.values())  # Death
    assert luck[1, 2] == max(luck.values())  # Justice


def test_a_mistake_is_what_the_choice_gave_away_and_is_not_luck():
    setup = setup_of(Ann=1, Bob=20, Cy=78)
    hints = option_chances(played(setup, "3 4").state)
    wise, foolish = (review(played(setup, "3 4", name)) for name in ("Cy", "Bob"))
    assert wise.mistakes == (0, 0, 0)
    assert foolish.mistakes == (hints["Cy"] - hints["Bob"], 0, 0)
    assert foolish.verdicts[2].best == "Cy"
    assert wise.luck == foolish.luck
    assert (wise.turning_points, foolish.turning_points) == ((1,), (1, 2))


def test_the_devils_mistake_is_the_rivals():
    reviewed = review(played(setup_of(Ann=55, Bob=60), "2 2", "1 2", "5 5", "forward"))
    assert reviewed.mistakes[0] == 0 < reviewed.mistakes[1]


def test_a_game_with_no_events():
    reviewed = review(History(setup_of(Ann=1, Bob=1)))
    assert len(reviewed.chances) == 1
    assert (reviewed.luck, reviewed.mistakes, reviewed.turning_points) == ((0, 0), (0, 0), ())


def test_a_verdict_has_the_choosers_chance_after_each_option():
    setup = setup_of(Ann=76, Bob=40, rules={"move": "either"})
    _, thrown, chosen = review(played(setup, "4 6", "both")).verdicts
    assert not thrown.options
    assert chosen.options == option_chances(played(setup, "4 6").state)
    assert chosen.options["both"] == chosen.chances[0] < chosen.options["low"] == 1


def test_what_one_players_choice_gives_away_the_other_gains():
    reviewed = review(played(setup_of(Ann=76, Bob=40, rules={"move": "either"}), "4 6", "both"))
    lost = reviewed.mistakes[0]
    assert lost > 0.05
    assert reviewed.choices == pytest.approx((-lost, lost))
