"""Series, the clock and resigning at home, as a script or a screen reader meets them."""

import json

import pytest

from fool_tui.storage.recording import read_game
from fool_tui.table.clock import in_words
from tests.support.piped import Piped, messages
from tests.support.terminal import FOOL, Terminal

WINNING = ("--players", "Ann,Bob", "--dice", "manual", "--start", "Ann=79")
RESIGN = json.dumps({"do": "resign"}) + "\n"


def test_a_score_and_a_handicap_follow_the_person(fool, tmp_path):
    run = fool("play", *WINNING, "--games", 2, "--save", "x.fool", "--json", typed="56\n11\n56\n")
    assert [line["score"] for line in messages(run.out, "winner")] == [
        {"Ann": 1, "Bob": 0},
        {"Ann": 2, "Bob": 0},
    ]
    second = read_game(tmp_path / "x-2.fool").header.setup
    assert [(player.name, player.start) for player in second.players] == [("Bob", 1), ("Ann", 79)]


def test_the_rematch_command_takes_the_latest_finished_game(fool):
    assert "no game has been finished" in fool("rematch").err
    fool("play", *WINNING, typed="56\n")
    fool("play", "--players", "Cy,Di", "--save", "open.fool")
    assert "is not finished" in fool("rematch", "open.fool").err
    run = fool("rematch", "--plain", typed="11\n56\n")
    assert "This is game 2. Score: Ann 1, Bob 0." in run.out
    assert "The score after game 2: Ann 2, Bob 0." in run.out


def test_a_win_by_resignation_is_offered_and_recorded(fool):
    run = fool("play", "--players", "Ann,Bob", "--save", "x.fool", "--json", typed=f"{RESIGN}win\n")
    offer, last = messages(run.out, "ask")[-1], messages(run.out)[-1]
    assert (offer["player"], offer["options"]) == ("Bob", ["win", "play"])
    assert (last["winner"], last["by"]) == ("Bob", "resignation")
    (verdict,) = messages(fool("verify", "--json", "x.fool").out)
    assert (verdict["winner"], verdict["by"]) == ("Bob", "resignation")


@pytest.mark.parametrize(
    ("typed", "offer"), [("", "1. win: end the game now."), ("\n", "1. win: take the win now.")]
)
def test_a_win_is_promised_only_if_it_would_count(fool, typed, offer):
    run = fool("play", "--players", "Ann,Bob", "--seed", 1, typed=f"{typed}resign Ann\n")
    assert offer in run.out.splitlines()


def test_prose_ends_in_the_spread_and_offers_free_will_after_classic(fool):
    game = "play", "--players", "Ann,Bob", "--dice", "manual", "--start", "Bob=81"
    out = fool(*game, typed="3 4\n4 6\n4 5\n").out
    assert "In turn 1, the Magician swapped Ann on 8 with Bob on 81. It made Ann's chance" in out
    assert "try Free will: fool play --rule move=either" in out


def test_a_game_that_everyone_resigned_from_is_not_resumed(fool):
    run = fool(
        "play",
        "--json",
        "--dice",
        "manual",
        "--players",
        "Traveller",
        "--bots",
        1,
        typed=f"11\n{RESIGN}",
    )
    assert messages(run.out)[-1]["winner"] is None
    assert "no unfinished game" in fool("resume").err
    assert "Continue" not in fool("--plain").out
    assert "abandoned" in fool("replay", "--plain").out
    assert messages(fool("stats", "--json").out)[0]["players"]["Traveller"]["last_games"] == [False]


def test_the_clock_answers_and_a_late_answer_is_not_used_for_the_next_question():
    with Piped("play", "--players", "Ann,Bob", "--clock", 1, "--seed", 1) as game:
        assert game.until("ask")["next_event"] == 1
        assert game.until("event")["timed_out"] is True
        game.send({"do": "answer", "event": 1, "with": ""})
        while "too late" not in game.until("notice")["notice"]:
            pass


def test_an_answer_may_name_its_event(fool):
    lines = [{"do": "answer", "event": n, "with": faces} for n, faces in ((2, "11"), (1, [5, 6]))]
    run = fool("play", *WINNING, "--json", typed="".join(f"{json.dumps(x)}\n" for x in lines))
    assert '"event" must be 1' in messages(run.out, "error")[0]["error"]
    assert messages(run.out)[-1]["winner"] == "Ann"


def test_a_take_back_says_what_it_undid_and_a_table_can_turn_it_off(fool):
    game = ("play", "--players", "Ann,Bob", "--dice", "manual")
    assert "Took back Ann's throw of 1+1." in fool(*game, typed="11\nundo\n").out
    assert "turned take-backs off" in fool(*game, "--no-undo", typed="11\nundo\n").out


def test_the_last_line_says_that_a_bot_won_in_a_persons_seat():
    with Piped("play", "--players", "Ann,Bob", "--seed", 3, "--start", "Ann=80") as game:
        game.send({"do": "hand_over", "player": "Ann"})
        while "winner" not in (line := game.until("ask", "winner")):
            if line["player"] == "Bob":
                game.send(line.get("options", [""])[0])
    assert (line["winner"], line["credited"], line["score"]) == ("Ann", False, {"Ann": 0, "Bob": 0})


def test_quit_leaves_at_once_while_a_bot_stands_in():
    command = [*FOOL, "play", "--plain", "--bots", "1", "--clock", "1", "--speed", "slow"]
    with Terminal(command) as terminal:
        terminal.wait_for(lambda: b"until they come back" in terminal.output)
        terminal.send("quit\r")
        assert terminal.wait_exit() == 0
    assert b"fool resume" in terminal.output


@pytest.mark.parametrize(
    ("seconds", "words"),
    [
        (1, "1 second"),
        (60, "1 minute"),
        (90, "90 seconds"),
        (210, "210 seconds"),
        (299, "5 minutes"),
        (9000, "150 minutes"),
        (259_200, "3 days"),
    ],
)
def test_a_time_in_words_is_never_far_out(seconds, words):
    assert in_words(seconds) == words
