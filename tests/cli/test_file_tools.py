"""`fool verify`, `fool export` and `fool import`."""

import json
import os
import stat
import subprocess
import sys
from pathlib import Path

import pytest

from fool_tui.cli import main
from tests.support.files import eventful_records, framed, records_of, saved
from tests.support.terminal import FOOL
from tests.support.waiting import PATIENCE

RECORDS = eventful_records()


@pytest.fixture
def fool(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    saved(Path("sound.fool"), RECORDS)
    Path("torn.fool").write_bytes(framed(RECORDS)[:-1])
    saved(Path("illegal.fool"), [*RECORDS[:2], RECORDS[1]])
    Path("a").write_text("hello")

    def run(*argv):
        return main(argv), *capsys.readouterr()

    return run


def test_verify_gives_a_line_for_each_file(fool):
    files = ["full-table", "sound.fool", "torn.fool", "illegal.fool", "a", "gone"]
    status, out, err = fool("verify", "--json", *files)
    lines = [json.loads(line) for line in out.splitlines()]
    assert (status, err, [line["file"] for line in lines]) == (1, "", files)
    assert [(line["ok"], line["events"], line["winner"]) for line in lines] == [
        (True, 188, "Bob"),
        (True, 12, None),
        (True, 11, None),
        (False, 1, None),
        (False, 0, None),
        (False, 0, None),
    ]
    assert ["problem" in line for line in lines] == [False, False, True, True, True, True]
    assert lines[3]["problem"].startswith("event 2 is illegal: Mira must choose")
    assert not any(line["proven"] for line in lines)


def test_verify_in_words(fool):
    assert fool("verify", "full-table", "torn") == (
        0,
        "full-table: ok, 188 events, Bob wins\n"
        "torn: ok, 11 events, unfinished; a bot played for Otto after event 8; "
        "cut off in its last record, after event 11\n",
        "",
    )
    assert fool("verify", "a") == (1, "", "fool: a: this is not a Fool's Journey game file\n")
    assert fool("verify", "illegal.fool")[2].startswith("fool: illegal.fool: event 2 is illegal")


@pytest.mark.parametrize("claim", [{"dice": "shared"}, {"lan": {}}])
def test_a_file_that_only_claims_to_be_a_lan_game_is_not_ok(fool, claim):
    saved(Path("claim.fool"), [RECORDS[0] | claim, *RECORDS[1:]])
    status, out, _ = fool("verify", "--json", "claim.fool")
    verdict = json.loads(out)
    assert (status, verdict["ok"], verdict["events"], verdict["proven"]) == (1, False, 0, False)


def test_the_story_has_every_turn_and_hand_over(fool):
    status, out, _ = fool("export", "sound.fool")
    assert status == 0
    assert out.isascii()
    assert "\n\nTurn 1: Mira\nMira rolls 5+2 = 7.\n" in out
    assert out.count("Turn 2: Otto") == out.count("A casual bot takes over from Otto.") == 1
    assert "Unfinished in turn 9." in out
    assert "Page wins!" in fool("export", "short-and-sharp")[1]


def test_export_then_import(fool):
    assert fool("export", "sound.fool", "-o", "new/game.jsonl") == (0, "", "")
    assert fool("import", "new/game.jsonl", "-o", "copy.fool")[0] == 0
    assert fool("export", "copy.fool", "--format", "JSON")[1] == Path("new/game.jsonl").read_text()
    assert fool("export", "copy.fool") == fool("export", "sound.fool")
    assert os.stat("new/game.jsonl").st_mode == os.stat("a").st_mode


@pytest.mark.parametrize(("file", "status", "events"), [("torn", 0, 11), ("illegal", 1, 1)])
def test_export_gives_the_sound_part_and_says_so(fool, file, status, events):
    result = fool("export", file, "--format", "json")
    assert (result[0], len(result[1].splitlines())) == (status, events + 1)
    assert "exported the sound part" in result[2]


def test_export_replaces_a_file_only_when_told_and_a_game_never(fool):
    assert "add --force" in fool("export", "sound.fool", "-o", "a")[2]
    assert Path("a").read_text() == "hello"
    assert fool("export", "sound.fool", "-o", "a", "--force")[0] == 0
    assert "Mira rolls" in Path("a").read_text()
    Path("link").symlink_to("sound.fool")
    saved(Path("backup"), RECORDS)
    for target in ("sound.fool", "link", "backup", "new.fool", "."):
        status, _, err = fool("export", "sound.fool", "-o", target, "--force")
        assert (status, err.count("\n")) == (1, 1)
    assert Path("link").read_bytes() == Path("backup").read_bytes() == framed(RECORDS)
    assert not Path("new.fool").exists()


def test_export_to_a_pipe_leaves_it_a_pipe(fool):
    os.mkfifo("pipe")
    with open(os.open("pipe", os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        assert fool("export", "sound.fool", "-o", "pipe")[0] == 0
        assert reader.read().startswith(b"Fool's Journey")
    assert stat.S_ISFIFO(os.stat("pipe").st_mode)


@pytest.mark.parametrize(
    ("source", "target", "words"),
    [
        ("a", "new.fool", "fool: a: line 1: this isn't one whole JSON object"),
        ("gone", "new.fool", "fool: can't read gone: no such file"),
        (".", "new.fool", "fool: can't read .: is a directory"),
        ("game.json", "sound.fool", "fool: sound.fool already exists"),
    ],
)
def test_a_failed_import_writes_nothing(fool, source, target, words):
    fool("export", "full-table", "-o", "game.json")
    status, out, err = fool("import", source, "-o", target)
    assert (status, out, err.count("\n")) == (1, "", 1)
    assert err.startswith(words)
    assert not Path("new.fool").exists()
    assert Path("sound.fool").read_bytes() == framed(RECORDS)


def test_the_tools_work_through_pipes_and_without_textual(tmp_path):
    def run(*argv, **options):
        command = [sys.executable, "-X", "importtime", *FOOL[1:], *argv]
        done = subprocess.run(command, capture_output=True, check=True, **options, timeout=PATIENCE)
        assert b"textual" not in done.stderr
        return done.stdout

    lines = run("export", "house-rules", "--format", "json")
    run("import", "-", "-o", copy := tmp_path / "copy.fool", input=lines)
    assert copy.read_bytes() == framed(records_of("house-rules"))
    assert b"Noor wins" in run("verify", copy)
    assert b"Noor wins" in run("replay", copy, input=b"")


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs Linux's full device")
def test_a_full_disk_behind_standard_output_is_one_line():
    with open("/dev/full", "w") as full:
        done = subprocess.run(
            [*FOOL, "export", "full-table"], stdout=full, stderr=subprocess.PIPE, timeout=PATIENCE
        )
    assert (done.returncode, done.stderr) == (1, b"fool: can't go on: no space left on device\n")


def test_verify_names_a_seat_that_went_to_a_bot(fool):
    name = RECORDS[0]["players"][1]["name"]
    assert f"a bot played for {name} after event 8" in fool("verify", "sound.fool")[1]
    report = json.loads(fool("verify", "sound.fool", "--json")[1])
    assert report["hand_overs"] == [{"player": name, "after": 8}]
