import json

import pytest

from tests.support.examples import EXAMPLES
from tests.support.piped import messages

PLAY = ("play", "--json", "--dice", "manual", "--players")


def gist(out):
    """The kind of each line after the first."""
    return [next(iter(message)) for message in messages(out)[1:]]


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example["name"])
def test_worked_example(fool, example):
    start = ",".join(f"{name}={tile}" for name, tile in example["start"].items())
    rules = [f"--rule={name}={value}" for name, value in example.get("rules", {}).items()]
    typed = "\n".join(example["answers"])
    status, out, _ = fool(*PLAY, ",".join(example["start"]), "--start", start, *rules, typed=typed)
    last = messages(out)[-1]
    assert (status, last["tiles"], messages(out, "error")) == (0, example["tiles"], [])
    assert (last.get("player"), last.get("winner")) == (example.get("next"), example.get("winner"))


def test_the_questions_have_the_promised_keys(fool):
    roll, choice = messages(fool(*PLAY, "Ann,Bob,Cy", typed="3 4\n").out, "ask")
    tiles = {"Ann": 1, "Bob": 1, "Cy": 1}
    assert roll.items() >= {"ask": "roll", "player": "Ann", "dice": 2, "tiles": tiles}.items()
    assert choice.items() >= {"ask": "choice", "player": "Ann", "options": ["Bob", "Cy"]}.items()


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (b"7 1", "not 7"),
        (b"3", "two dice"),
        (b"1 2 3", "two dice"),
        (b"", "both faces"),
        (b"\xff\xfe\x00", "both faces"),
        (b"quit", "both faces"),
        (b"{" * 900, "both faces"),
        (b'{"do": "fly"}', "must be one of"),
        (b'{"do": []}', "must be one of"),
        (b'{"do": "start"}', "after the game has begun"),
        (b'{"do": "say", "text": "hi"}', "no chat"),
        (b'{"do": "save", "file": "a\\u0000"}', "file name"),
        (b'{"do": "take_back"}', "nothing to take back"),
        (b"1 1" + b" " * 300_000 + b"x", "at most 1,000"),
        (b'{"do": "quit"}' + b" " * 300_000 + b"x", "at most 4,096"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_bad_answer_gets_an_error_and_the_same_question(fool, line, cause):
    out = fool(*PLAY, "Ann,Bob", typed=line + b"\n1 1\n").out
    assert gist(out) == ["ask", "error", "ask", "event", "ask"]
    _, first, error, again, *_ = messages(out)
    assert cause in error["error"]
    assert first == again


def test_input_may_have_a_bom_crlf_and_no_last_line_end(fool):
    out = fool(*PLAY, "Ann, Bob, Cy", typed="\ufeff3,4\r\ncY\r\n11").out
    assert messages(out)[-1]["tiles"] == {"Ann": 1, "Bob": 3, "Cy": 8}


def test_only_people_are_asked_and_the_winner_comes_last(fool):
    out = fool("play", "--json", "--seed", 1, typed="\n1\n" * 2000).out
    assert {ask["player"] for ask in messages(out, "ask")} == {"Traveller"}
    assert messages(out, "winner") == messages(out)[-1:]


def test_commands_take_their_turn_among_piped_answers(fool):
    typed = '1 1\n{"do": "take_back"}\n2 2\n{"do": "save", "file": "copy"}\n{"do": "quit"}\n1 1\n'
    out = fool(*PLAY, "Ann,Bob", typed=typed).out
    assert gist(out) == ["ask", "event", "ask", "rewound", "ask", "event", "ask", "saved", "ask"]
    again = fool("resume", "copy", "--json").out
    assert messages(again)[-1]["tiles"] == {"Ann": 5, "Bob": 1}


def test_a_name_that_looks_like_a_command_is_an_answer(fool):
    name = json.dumps({"do": "quit"})
    out = fool(*PLAY, f"Ann,Bob,{name}", typed=f"3 4\n{name}\n {{ {name[1:]}\n1 1\n").out
    assert messages(out)[-1]["tiles"] == {"Ann": 1, "Bob": 1, name: 8}
