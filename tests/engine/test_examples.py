import pytest

from tests.support.examples import EXAMPLES
from tests.support.games import played, setup_of


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example["name"])
def test_worked_example(example):
    setup = setup_of(rules=example.get("rules"), **example["start"])
    state = played(setup, *example["answers"]).state
    assert state.tiles == example["tiles"]
    if "winner" in example:
        assert (setup.names[state.winner], state.question) == (example["winner"], None)
    else:
        assert (setup.names[state.question.seat], state.winner) == (example["next"], None)
