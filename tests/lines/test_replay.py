import asyncio
import subprocess

import pytest

from engine.odds import option_chances, review
from fool_tui.library.games import find_latest
from fool_tui.lines.channel import Channel
from fool_tui.lines.lessons import choice_lines
from fool_tui.lines.replay import HELP, browse, step_through
from fool_tui.storage.recording import read_game
from fool_tui.words.narrator import story
from tests.support.files import BUNDLED, eventful_records, framed, saved
from tests.support.game_night import an_evening
from tests.support.terminal import FOOL, Terminal
from tests.support.waiting import PATIENCE

PATH = BUNDLED["a-gift-of-a-win"]
HISTORY = read_game(PATH).history
STEPS = HISTORY.steps
RECORDING = read_game(PATH)
FULL = BUNDLED["full-table"]
RECORDS = eventful_records()


def replies(*typed, path=PATH, at=0):
    """What is said at first, and after each line. A function among the lines is called instead."""
    said, script = [[]], iter(typed)

    async def read():
        said.append([])
        while callable(line := next(script, None)):
            line()
        return b"" if line is None else f"{line}\n".encode()

    async def write(data):
        said[-1] += data.decode().splitlines()

    channel = Channel(read, write)
    asyncio.run(step_through(channel, path, at) if path else browse(channel))
    return said


def told(first, last):
    """Each event's story. A choice's options come before the next turn's heading."""
    lines = []
    for number in range(first, last + 1):
        said = story(STEPS[number])
        end = next((n for n, line in enumerate(said) if line.startswith("Turn ")), len(said))
        lines += [*said[:end], *choice_lines(RECORDING, number), *said[end:]]
    return lines


def test_stepping_forward_tells_each_event_once():
    _, one, two, turn, more, after = replies("", "N", "turn", "next 3", "quit")
    assert (one, two, turn, more) == (told(1, 1), told(2, 2), told(3, 4), told(5, 7))
    assert turn[-1] == "Turn 3: Queen"
    assert after == []


@pytest.mark.parametrize(
    ("command", "number"),
    [
        ("back", 29),
        ("b 10", 20),
        ("back 99", 0),
        ("start", 0),
        ("END", 68),
        ("go 40", 40),
        (" 41 ", 41),
        ("turn 1", 0),
        ("turn 5", 7),
        ("find chooses page", 2),
        ("find WINS", 68),
    ],
)
def test_a_jump_says_where_it_is_and_what_just_happened(command, number):
    reply = replies(command, "q", at=30)[1]
    wanted = [f"Step {number} of 68.", *told(number, number)]
    assert reply[: len(wanted)] == wanted
    assert any(f"Tiles: Mira on {STEPS[number].state.tiles['Mira']}" in line for line in reply)


@pytest.mark.parametrize(
    "command",
    [
        "69",
        "go",
        "go -1",
        "turn 0",
        "turn 46",
        "next x",
        "find",
        "find xyzzy",
        "note",
        "erase",
        "try Nobody",
        "export",
        "export game.gif",
        "export .",
        "\x1b[A",
        "9" * 9999,
    ],
    ids=lambda command: command[:10],
)
def test_a_bad_command_is_one_line_and_moves_nothing(command):
    _, (sorry,), where, _ = replies(command, "where", "q", at=30)
    assert sorry.startswith("Sorry, ")
    assert sorry.isprintable()
    assert where[0] == "Step 30 of 68."


def test_the_ends_say_so_and_help_lists_the_commands():
    _, back, helped, _, onward, _ = replies("back", "?", "end", "", "q")
    assert back == ["This is the start."]
    assert helped[1:] == list(HELP)
    assert onward[-1] == "Page wins in turn 45."


def test_at_the_end_of_input_the_rest_is_told():
    assert replies(at=60)[1][:-2] == told(61, 68)
    assert replies("end")[2] == []


def test_a_growing_file_is_followed_and_a_fault_is_told(tmp_path):
    path = saved(tmp_path / "game.fool", RECORDS[:2])
    said = replies("", lambda: path.write_bytes(framed(RECORDS)[:-1]), "rest", "q", path=path)
    assert said[1][-1] == "Unfinished in turn 1."
    assert "A casual bot takes over from Otto." in said[2]
    assert said[2][-1] == "The file has a fault: cut off in its last record, after event 11."


def test_a_choice_has_its_options_and_a_throw_its_luck():
    _, choice, _, luck, _ = replies("2", "68", "luck", "q")
    for option, chance in option_chances(STEPS[1].state).items():
        (line,) = [line for line in choice if line.startswith(f"Option {option}:")]
        assert f"{chance:.1%} to win" in line
        assert ("taken" in line) == (option == STEPS[2].event.option)
    assert luck == choice_lines(RECORDING, 68)
    assert replies("end", "luck", "q", path=BUNDLED["back-from-death"])[2][0].startswith("Lucky")


def test_mistakes_are_listed_jumped_to_and_tried_again():
    history = read_game(FULL).history
    verdicts = review(history).verdicts
    wrong = [number for number, verdict in enumerate(verdicts) if verdict.mistake >= 0.01]
    _, listed, first, second, _ = replies("mistakes", "m", "m", "q", path=FULL)
    assert [int(line.partition(":")[0].split()[-1]) for line in listed] == wrong
    assert [first[0], second[0]] == [f"Step {number} of 188." for number in wrong[:2]]
    assert any(line.startswith(f"A mistake: {verdicts[wrong[0]].best} was") for line in first)

    seat = history.steps[wrong[0]].event.seat
    best = [verdicts[number].best for number in wrong if history.steps[number].event.seat == seat]
    _, asked, refused, *answered, _ = replies(
        f"try {history.setup.names[seat].lower()}", "zzz", *best, "q", path=FULL
    )
    assert not any("%" in line or "best" in line for line in asked)
    assert refused[0].startswith("Sorry, 'zzz' is not an option")
    assert all(reply[0].startswith("Yes, the best") for reply in answered)
    assert answered[-1][-2].startswith(f"You put right {len(best)} of {len(best)}")
    assert replies("try", "stop", "where", "q", path=FULL)[2] == ["Back in the replay."]


def test_a_note_is_written_found_exported_and_erased(tmp_path):
    page = tmp_path / "game"
    typed = ["note Fine {0} throw", "start", "find FINE", f"export {page}", f"export {page}"]
    _, noted, _, found, wrote, again, erased, none, _ = replies(
        *typed, "erase", "notes", "q", at=30
    )
    assert noted == ["Noted at step 30."]
    assert (found[0], "Note: Fine {0} throw" in found) == ("Step 30 of 68.", True)
    assert wrote[0] == f"Wrote {page}.html."
    assert wrote[1].startswith("1 note of yours went with the export")
    assert "Fine {0} throw" in page.with_suffix(".html").read_text(encoding="utf-8")
    assert "already exists" in again[0]
    assert erased == ["Erased. The note was: Fine {0} throw"]
    assert none[0].startswith("There are no notes")


def test_branch_saves_a_game_to_resume():
    _, (made,), _, (refused,), _ = replies("branch", "end", "branch", "q", at=30)
    game = read_game(path := find_latest().game.path)
    assert str(path) in made
    assert game.history.steps == STEPS[:31]
    assert "the game is over" in refused


def test_with_no_file_the_games_are_listed_and_one_can_be_picked(home):
    saved(home / "games" / "bad.fool", [b"junk"])
    listed, unknown, unreadable, picked, _ = replies("99", "1", "House-Rules", "q", path=None)
    assert listed[0].startswith("1. bad: can't be read: the set-up is damaged")
    assert listed[6] == "7. short-and-sharp: bundled; Ann, Page; 20 turns; Page wins."
    assert "not in the list" in unknown[0]
    assert "damaged" in unreadable[0]
    assert "Board: Crosswinds. House rules: ending=exact, death=ordinary." in picked


@pytest.mark.parametrize(
    ("argv", "status", "words"),
    [
        (["short-and-sharp", "--at", "21"], 0, "Page wins!"),
        ([], 0, "1. a-gift-of-a-win"),
        (["short-and-sharp", "--at", "23"], 2, "the game has 22 steps"),
        (["--at", "1"], 2, "--at needs a game"),
        (["gone.fool"], 1, "no such file"),
    ],
)
def test_the_command_through_pipes(argv, status, words):
    done = subprocess.run(
        [*FOOL, "replay", *argv], input="", capture_output=True, text=True, timeout=PATIENCE
    )
    assert done.returncode == status
    assert words in (done.stderr if status else done.stdout)
    assert "\x1b" not in done.stdout


def test_plain_on_a_terminal_waits_for_each_step():
    with Terminal([*FOOL, "replay", PATH, "--plain"]) as terminal:
        terminal.wait_for("Turn 1: Mira")
        terminal.send("\r")
        terminal.wait_for("Mira meets the Magician.")
        terminal.send("q\r")
        assert terminal.wait_exit() == 0
        assert "Turn 2" not in terminal.text


def test_on_a_terminal_the_viewer_opens_at_the_event_and_the_library_lists_the_games():
    with Terminal([*FOOL, "replay", "short-and-sharp", "--at", "1"]) as terminal:
        terminal.wait_for("Ann rolls 4+4 and walks to 9.")
        assert "Page rolls" not in terminal.text
    with Terminal([*FOOL, "replay"]) as terminal:
        terminal.wait_for("back-from-death")


def test_related_lists_the_group_and_goes_to_where_a_branch_parts(home):
    games = an_evening()
    _, listed, refused, there, _ = replies(
        "related", "related 9", "related 1", path=games["what-if"]
    )
    assert listed[1].endswith("a branch of won at step 2. You are here.")
    assert "a bot wins in Ann's seat; game 3 of a series: Ann 1, Bob 1." in listed[3]
    assert refused == ["Sorry, the related games run from 1 to 5, not 9."]
    assert "Step 2 of 40." in there
    assert "no branch or rematch" in replies("related", path=games["alone"])[1][0]
