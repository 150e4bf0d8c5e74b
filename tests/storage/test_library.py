import contextlib
import os
from pathlib import Path

import pytest

from engine import FoolError
from fool_tui.library.games import delete_game, rename_game
from fool_tui.library.summary import summarise
from fool_tui.storage.game_file import GameFile
from fool_tui.storage.paths import typed_path
from fool_tui.storage.recording import parse_game, read_game
from fool_tui.storage.titles import MAX_GAME_NAME, find_game, named_path
from fool_tui.table.home import branch
from tests.support.files import BUNDLED, eventful_records, framed, saved
from tests.support.platforms import WINDOWS, WINE, needs_posix

RECORDS = eventful_records()
BAD_NAMES = [
    "", " ", ".", "..", "...", ".fool", ".hidden", "a\\b", "a:b", "what?", "a\nb", "\x1b[2J",
    "a\0b", "\u202eloof", "con", "NUL.txt", "Com1", "x" * (MAX_GAME_NAME + 1),
]  # fmt: skip


@pytest.fixture
def path(home):
    return saved(home / "games" / "friday.fool", RECORDS)


def test_a_summary_tells_of_the_game(path):
    game = summarise(BUNDLED["short-and-sharp"])
    assert (game.title, game.players, game.result.winner) == (
        "short-and-sharp",
        ("Ann", "Page"),
        "Page",
    )
    assert (game.turns, game.events, game.started) == (20, 22, 1_798_113_600)
    assert (game.bundled, game.lan, game.readable, game.problem) == (True, False, True, None)
    assert (summarise(path).result.winner, summarise(path).bundled) == (None, False)
    assert summarise(saved(path, [RECORDS[0] | {"lan": {}}])).lan


@pytest.mark.parametrize(
    ("data", "readable", "damaged", "words"),
    [
        (framed(RECORDS)[:-1], True, False, "cut off in its last record"),
        (framed(RECORDS) + b"junk junk", True, True, "damaged after event 12"),
        (b"hello", False, True, "this is not a Fool's Journey game"),
        (b"", False, True, "the file is empty"),
    ],
    ids=["torn", "damaged", "other", "empty"],
)
def test_a_bad_file_is_a_marked_summary(path, data, readable, damaged, words):
    path.write_bytes(data)
    game = summarise(path)
    assert (game.readable, game.damaged) == (readable, damaged)
    assert game.problem.startswith(words)


@needs_posix("named pipes")
def test_a_summary_of_what_is_no_file_has_a_printable_title(tmp_path):
    os.mkfifo(tmp_path / "pipe.fool")
    (tmp_path / "loop.fool").symlink_to("loop.fool")
    for name in ("pipe.fool", "loop.fool", "\x1b[2J\udcff.fool", "nul\0/x", "."):
        game = summarise(tmp_path / name)
        assert not game.readable
        assert f"{game.title}{game.problem}".isprintable()


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        (" Friday night ", "Friday night.fool"),
        pytest.param(
            "Friday", "Friday.fool", marks=pytest.mark.skipif(WINE, reason="Wine keeps the case")
        ),
        ("friday", "friday.fool"),
        ("v1.2.FOOL", "v1.2.fool"),
        ("[red]x", "[red]x.fool"),
        ("🂡" * MAX_GAME_NAME, "🂡" * MAX_GAME_NAME + ".fool"),
    ],
)
def test_a_renamed_game_stays_in_its_folder(path, typed, name):
    assert rename_game(path, typed) == path.with_name(name)
    assert os.listdir(path.parent) == [name]
    assert read_game(path.with_name(name)).records == RECORDS


@pytest.mark.parametrize("typed", [*BAD_NAMES, "../up", "/tmp/x", "a/b"])
def test_a_name_that_is_not_one_plain_file_name_is_refused(path, typed):
    with pytest.raises(FoolError, match="name"):
        rename_game(path, typed)
    assert os.listdir(path.parent) == [path.name]


def test_a_rename_never_overwrites(path):
    (other := path.with_name("other.fool")).write_text("mine")
    with pytest.raises(FoolError, match="already exists"):
        rename_game(path, "other")
    assert other.read_text() == "mine"
    assert read_game(rename_game(path, "free")).records == RECORDS


@pytest.mark.parametrize("change", [delete_game, lambda path: rename_game(path, "new")])
def test_a_bundled_game_or_one_being_played_is_left_alone(path, change):
    with pytest.raises(FoolError, match="ships with the game"):
        change(BUNDLED["full-table"])
    with contextlib.closing(GameFile.open(path)), pytest.raises(FoolError, match="being played"):
        change(path)
    change(path)
    assert not path.exists()
    with pytest.raises(FoolError, match="no such file"):
        change(path)


def test_a_typed_name_goes_in_the_games_folder_and_a_path_stays_a_path(home, monkeypatch):
    monkeypatch.setenv("USERPROFILE" if WINDOWS else "HOME", str(home))
    assert named_path(" friday ") == named_path("friday.fool") == home / "games" / "friday.fool"
    assert named_path("~/friday") == home / "friday.fool"
    assert named_path("./friday.bak") == Path("friday.bak")
    titles = [name for name in BAD_NAMES if not os.path.dirname(name)]  # a:b is a path on Windows
    for typed in [*titles, "games/", "/", "a/..", "a/\x1b"]:
        with pytest.raises(FoolError):
            named_path(typed)


def test_a_title_finds_a_file_here_then_a_saved_game_then_a_bundled_one(path, monkeypatch):
    monkeypatch.chdir(path.parent.parent)
    assert find_game("Full-Table") == find_game("full-table.fool") == BUNDLED["full-table"]
    mine = saved(path.with_name("full-table.fool"), RECORDS)
    assert find_game("full-table") == mine
    saved(Path("full-table.fool"), RECORDS)
    assert find_game("full-table") == Path("full-table.fool")
    assert find_game("elsewhere/friday") == Path("elsewhere/friday")


@pytest.mark.parametrize(("dice", "then"), [("shared", "computer"), ("manual", "manual")])
def test_a_branch_is_a_new_local_game_at_that_event(home, dice, then):
    first = RECORDS[0] | {"dice": dice, "lan": {"keys": [b"k"]}}
    source = parse_game(framed([first, RECORDS[1] | {"proof": b"p"}, *RECORDS[2:]]))
    with contextlib.closing(branch(source, 10)) as file:
        game = read_game(file.path)
        file.append(RECORDS[-2])
    assert file.path.parent == home / "games"
    assert game.history.steps == source.history.steps[:11]
    assert (game.header.dice, game.header.seed, game.header.lan) == (then, None, None)
    assert game.header.id != source.header.id
    assert (source.bot_level(1), game.bot_level(1), game.bot_level(2)) == ("casual", None, "random")
    assert not any("proof" in record for record in game.records)
    for number in (-1, 13):
        with pytest.raises(FoolError, match="no event"):
            branch(source, number)


@pytest.mark.parametrize(
    "dropped",
    [
        "'./my games/Ann'\\''s.fool' ",
        '"./my games/Ann\'s.fool"',
        pytest.param("./my\\ games/Ann\\'s.fool ", marks=needs_posix("backslashes")),
        "“./my games/Ann's.fool”",
        "'my games/Ann's'",
        "'~/my games/Ann's.fool'",
        "file://{here}/my%20games/Ann%27s.fool\r\n",
        "file://localhost{here}/my%20games/Ann's.fool",
    ],
)
def test_a_dropped_path_names_the_same_file_wherever_it_is_typed(tmp_path, monkeypatch, dropped):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("USERPROFILE" if WINDOWS else "HOME", str(tmp_path))
    (wanted := tmp_path / "my games" / "Ann's.fool").parent.mkdir()
    dropped = dropped.format(here=tmp_path)
    assert named_path(dropped).absolute() == wanted
    saved(wanted, RECORDS)
    assert find_game(dropped).absolute() == wanted
    assert typed_path(dropped).absolute().with_suffix(".fool") == wanted


@pytest.mark.parametrize("name", ["'quoted'", "back\\ slash", "space ", "file:"])
def test_an_odd_name_that_exists_is_taken_as_it_is(tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    saved(Path(name), RECORDS)
    assert find_game(name) == typed_path(name) == Path(name)


def test_a_title_with_a_slash_makes_no_folder_and_is_found_again(home, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert named_path("Xmas 25/12") == home / "games" / "Xmas 25-12.fool"
    assert saved(named_path("Xmas 25/12"), RECORDS) == find_game("xmas 25/12")
    assert named_path("new/12.fool") == Path("new/12.fool")
    Path("Xmas 25").mkdir()
    assert named_path("Xmas 25/12") == Path("Xmas 25/12.fool")


@pytest.mark.parametrize(("stored", "typed"), [("Zoë", "Zoe\u0308"), ("Zoe\u0308", "Zoë")])
def test_accents_are_found_however_they_are_encoded(home, stored, typed):
    path = saved(home / "games" / f"{stored}.fool", RECORDS)
    assert find_game(typed) == find_game(typed.upper()) == path
    assert find_game(path.with_stem(typed)) == path
