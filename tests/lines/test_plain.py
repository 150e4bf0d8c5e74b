import pytest

from fool_tui.library.index import saved_games
from fool_tui.storage.recording import read_game
from fool_tui.words.narrator import story
from tests.support.platforms import WINDOWS

PLAY = ("play", "--dice", "manual", "--players")


def test_a_whole_game_has_every_event_in_words_and_no_escape_code(fool):
    status, out, _ = fool("play", "--bots", 3, "--seed", 2, typed="\n1\n" * 2000)
    history = read_game(saved_games()[0]).history
    at = 0
    for line in (line for step in history.steps for line in story(step)):
        at = out.index(line, at)
    assert (status, out.isascii(), "\x1b" in out) == (0, True, False)
    assert f"{history.setup.names[history.state.winner]} wins" in out.splitlines()[-1]


def test_a_card_is_explained_and_each_option_has_its_outcome(fool):
    out = fool(*PLAY, "Ann,Bob,Cy", "--start", "Bob=30,Cy=60", typed="34\n2\n").out
    assert (
        "Ann meets the Magician. The card says: Swap tiles with a player of your choice.\n"
        "Ann, on 8: swap tiles with whom?\n"
        "1. Bob: you to 30, Bob to 8.\n"
        "2. Cy: you to 60, Cy to 8.\n"
    ) in out
    assert "Ann chooses Cy." in out


@pytest.mark.parametrize(
    ("command", "reply"),
    [
        ("help", "undo: take back"),
        ("?", "undo: take back"),
        (" WHERE ", "Ann is on 33, with a shield.\nBob is on 1."),
        ("/where", "Ann is on 33"),
        ("ahead", "Tile 8, The Magician: 17 percent."),
        (
            "tile 33",
            "Tile 33, Strength. Gain a shield that cancels one penalty. "
            "In tarot: Courage that tames by gentleness. Here: Ann.",
        ),
        ("tile 99", "tiles run from 1 to 86"),
        ("last", "Ann gains a shield."),
        ("rules", "Topics: going home"),
        ("rules Duels", "a tie is thrown again"),
        ("rules all", "82 The World"),
        ("rules chess", "no topic 'chess'"),
        ("undo", "Ann is on 30."),
        ("save", "needs a file name"),
        ("save my game", "my game.fool"),
        ("say hi", "no chat"),
        ("bot Zed", "no player is named"),
        ("start", "the game has begun"),
        ("dance", "Sorry, type both faces"),
    ],
)
def test_a_command_is_answered_and_the_question_follows(fool, command, reply):
    out = fool(*PLAY, "Ann,Bob", "--start", "Ann=30", typed=f"1 2\n{command}\n").out
    after = out.split("Bob, on 1: roll two dice.", 1)[1]
    assert reply in after
    assert "roll two dice" in after.splitlines()[-2]


def test_quit_says_how_to_go_on(fool):
    mark = '"' if WINDOWS else "'"
    out = fool(*PLAY, "Ann,Bob", "--save", "a b.fool", typed="1 1\nq\n1 1\n").out
    assert out.endswith(f"To go on: fool resume {mark}a b.fool{mark} --plain\n")
    assert "Going on in turn 2.\nAnn is on 3.\nBob is on 1." in fool("resume", "a b.fool").out


def test_a_player_named_quit_can_be_chosen(fool):
    out = fool(*PLAY, "Ann,Bob,Quit", typed="34\nquit\n/quit\n1 1\n").out
    assert "Ann chooses Quit." in out
    assert "Bob rolls" not in out


@pytest.mark.parametrize("name", ["[/", "[red]x", "灯里", "Зоя", "نور", "A=B"])
def test_any_name_is_shown_as_typed(fool, name):
    out = fool(*PLAY, f"{name},Bob", "--start", f"{name}=86", typed="2 2\n").out
    assert f"{name} wins!" in out


def test_the_menu_starts_a_game_on_enter_and_then_offers_to_continue(fool):
    assert "Traveller rolls" in fool(typed="\n\n").out
    out = fool(typed="\n").out
    assert "1. Continue: Traveller and Page" in out
    assert "Going on in turn" in out


def test_the_menu_asks_again_after_a_mistake(fool):
    out = fool(typed="9\nrules\nNew game\nAnn,ann\nAnn, Bob\n5\n1\n").out
    for reply in ("not on the menu", "82 The World", "two players are named", "0 to 4 bots"):
        assert reply in out
    assert "Players: Ann, Bob and Page (casual bot)." in out


def test_the_menu_leads_to_the_replays_and_back(fool):
    out = fool(typed="replays\nshort-and-sharp\nrest\nquit\nplay\n").out
    assert out.index("wins") < out.index("Traveller, on 1")


@pytest.mark.parametrize("typed", ["", "quit\n", "new\n", "new\nAnn\n"])
def test_leaving_the_menu_leaves_no_game(fool, typed):
    assert (fool(typed=typed).status, saved_games()) == (0, [])


def test_the_ending_says_what_would_win_and_which_duel_is_better_lost(fool):
    out = fool(*PLAY, "Ann,Bob", "--start", "Ann=80,Bob=75", typed="3 6\n5 3\n6\n").out
    assert "A 10 would win: 8 percent.\nAnn, on 80: roll two dice." in out
    assert "step back to 82 and win.\nAnn, homeward on 83: throw one die to go under Bob's 6" in out
    assert "wins" not in out
    assert "Bob can win next: 8 percent.\n" in fool(*PLAY, "Ann,Bob", "--start", "Bob=86").out


@pytest.mark.parametrize("options", [(), ("--dice", "manual")])
def test_an_unknown_word_points_to_help_and_wide_letters_are_known(fool, options):
    typed = "помощь\n9\n\uff54\uff49\uff4c\uff45\u300049\n"
    out = fool("play", "--players", "Ann,Bob", *options, typed=typed).out
    word, number = (line for line in out.splitlines() if line.startswith("Sorry"))
    assert word.endswith("not 'помощь'. Type help for the commands.")
    assert "help" not in number
    assert "Tile 49" in out


def test_a_bot_takes_no_name_that_looks_like_a_persons(fool):
    assert "and Knight (casual bot)" in fool("play", "--players", "Page\u200b", "--bots", 1).out
