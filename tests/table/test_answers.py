import pytest

from engine import Question, Refusal
from fool_tui.table.answers import parse_answer

ROLL = Question(0, "roll", 2)


def choice(*options):
    return Question(0, "choice", 0, options)


@pytest.mark.parametrize("text", ["3 4", "3,4", "34", "3, 4", " 3\t4 ", "3+4", "3;4", "３，４"])
def test_two_faces_in_any_ordinary_form(text):
    assert parse_answer(text, ROLL, manual_dice=True) == (3, 4)


@pytest.mark.parametrize("text", ["", "three four", "3.4", "-3 4", "3²"])
def test_what_is_no_faces_gets_an_example(text):
    with pytest.raises(Refusal, match="such as 3 4"):
        parse_answer(text, ROLL, manual_dice=True)


def test_the_computers_dice_take_only_an_empty_line():
    assert parse_answer("  ", ROLL, manual_dice=False) is None
    with pytest.raises(Refusal, match="empty line"):
        parse_answer("6 6", ROLL, manual_dice=False)


@pytest.mark.parametrize("text", ["Zoë", "zoë", " ZOË ", "Zoe\u0308", "2"])
def test_an_option_by_any_spelling_or_by_number(text):
    assert parse_answer(text, choice("Bob", "Zoë"), manual_dice=False) == "Zoë"


def test_a_name_wins_over_a_number():
    assert parse_answer("1", choice("Bob", "1"), manual_dice=False) == "1"


@pytest.mark.parametrize("text", ["", "0", "3", "Al"])
def test_a_wrong_option_lists_the_right_ones(text):
    with pytest.raises(Refusal, match="one of Bob, Cy"):
        parse_answer(text, choice("Bob", "Cy"), manual_dice=False)
