from random import Random

from engine import make_bot
from engine.odds import option_chances
from tests.support.games import played, random_game, setup_of


def test_the_expert_takes_the_best_chance_and_draws_no_random_number():
    states = [
        step.state
        for seed in range(5)
        for step in random_game(setup_of(Ann=1, Bob=1, Cy=1, Di=1), seed).steps
        if step.state.question and step.state.question.options
    ]
    assert len(states) > 10
    rng = Random(1)
    for state in states:
        hints = option_chances(state)
        assert hints[make_bot("expert").decide(state, rng)] == max(hints.values())
    assert rng.random() == Random(1).random()


def test_the_expert_sees_past_the_next_tile():
    # 86 is further on, but from 83 the winning roll is a 7, not a 4.
    state = played(setup_of(Ann=1, Bob=86, Cy=83), "3 4").state
    assert make_bot("casual").decide(state, Random(1)) == "Bob"
    assert make_bot("expert").decide(state, Random(1)) == "Cy"
