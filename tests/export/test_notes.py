"""Notes: how they are kept, and how they travel."""

import json
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from engine import FoolError, Throw
from fool_tui.cli import main
from fool_tui.export.json_out import json_lines
from fool_tui.storage import notes
from fool_tui.storage.notes import add_notes, read_notes, write_note
from fool_tui.storage.recording import Recording, read_game
from fool_tui.storage.records import Header, pack_event, pack_header, pack_take_back
from tests.support.files import BUNDLED
from tests.support.games import setup_of

GAME = read_game(BUNDLED["short-and-sharp"])
NOTES = {0: "Before the start", 7: 'Ouch, é "x" [b]'}


@pytest.fixture
def stored(home):
    """The file of NOTES, as the first format wrote it."""
    (home / "notes").mkdir(parents=True)
    target = home / "notes" / f"game-{GAME.header.id}.json"
    return Path(shutil.copy(Path(__file__).with_name("notes-1.json"), target))


def test_a_note_is_changed_and_removed(stored):
    assert read_notes(GAME) == NOTES
    write_note(GAME, 7, "  Better  ")
    write_note(GAME, 0, " ")
    assert read_notes(GAME) == {7: "Better"}


def test_a_note_goes_with_its_event_in_a_take_back_and_returns_with_it():
    game = Recording(pack_header(Header(setup_of(Ann=1, Bob=1))))
    first, other = pack_event(Throw(0, (1, 1))), pack_event(Throw(0, (2, 2)))
    game.add(first)
    write_note(game, 1, "ones")
    for record, shown in ((pack_take_back(0), {}), (other, {}), (pack_take_back(0), {})):
        game.add(record)
        assert read_notes(game) == shown
    write_note(game, 0, "start")
    game.add(first)
    assert read_notes(game) == {0: "start", 1: "ones"}


@pytest.mark.parametrize(
    ("number", "text", "reason"),
    [
        (3, "x" * 501, "at most 500 characters"),
        (3, "\x1b[2J", "control characters"),
        (23, "x", "no event 23"),
        (3, "a third", "at most 2 notes"),
    ],
)
def test_a_note_past_a_limit_is_refused(stored, monkeypatch, number, text, reason):
    monkeypatch.setattr(notes, "MAX_NOTES", 2)
    with pytest.raises(FoolError, match=reason):
        write_note(GAME, number, text)
    assert read_notes(GAME) == NOTES


@pytest.mark.parametrize(
    ("content", "reason"),
    [("{", "isn't JSON"), ('{"version": 2}', "upgrade"), ('{"version": 1, "notes": [3]}', "a map")],
)
def test_notes_that_cannot_be_read_are_never_overwritten(stored, capsys, content, reason):
    stored.write_text(content)
    with pytest.raises(FoolError, match=reason):
        write_note(GAME, 1, "x")
    assert stored.read_text() == content
    assert main(["export", "short-and-sharp"]) == 0
    assert "the export has no notes" in capsys.readouterr().err


@pytest.mark.parametrize("form", ["text", "json", "html", "cast"])
def test_notes_travel_in_every_export(stored, capsys, form):
    command = ["export", "short-and-sharp", "--format", form, "--speed", "instant"]
    assert main(command) == 0
    out, err = capsys.readouterr()
    assert "Ouch," in out
    assert "2 notes of yours went with the export" in err
    if form != "cast":
        assert main([*command, "--no-notes"]) == 0
        out, err = capsys.readouterr()
        assert ("Ouch," in out, err) == (False, "")


def test_import_keeps_notes_on_another_machine(stored, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert main(["export", "short-and-sharp", "-o", "game.jsonl"]) == 0
    lines = Path("game.jsonl").read_text().splitlines()
    assert [json.loads(lines[number])["note"] for number in NOTES] == list(NOTES.values())
    monkeypatch.setenv("FOOL_HOME", str(tmp_path / "elsewhere"))
    assert main(["import", "game.jsonl", "-o", "copy.fool"]) == 0
    assert "Kept 2 notes." in capsys.readouterr().out
    assert read_notes(read_game(Path("copy.fool"))) == NOTES

    lines[7] = json.dumps(json.loads(lines[7]) | {"note": "\x07"})
    Path("game.jsonl").write_text("\n".join(lines))
    assert main(["import", "game.jsonl", "-o", "other.fool"]) == 1
    assert "line 8: a note can't hold control characters" in capsys.readouterr().err


def test_an_imported_note_never_replaces_a_different_one(stored):
    add_notes(GAME, {0: "Theirs", 7: NOTES[7], 9: "New"})
    assert read_notes(GAME) == {0: "Before the start / Theirs", 7: NOTES[7], 9: "New"}


def test_a_note_that_is_part_of_another_is_kept_too_and_only_once(stored):
    for _ in range(2):
        add_notes(GAME, {0: "the start", 7: f"Not {NOTES[7]}"})
    assert read_notes(GAME) == {
        0: "Before the start / the start",
        7: f"{NOTES[7]} / Not {NOTES[7]}",
    }


def test_an_import_whose_notes_do_not_fit_writes_nothing(stored, tmp_path, capsys):
    (export := tmp_path / "long.jsonl").write_text("\n".join(json_lines(GAME, {0: "x" * 499})))
    assert main(["import", str(export), "-o", str(tmp_path / "copy.fool")]) == 1
    assert "shorten one" in capsys.readouterr().err
    assert (read_notes(GAME), (tmp_path / "copy.fool").exists()) == (NOTES, False)


def test_imports_that_run_at_once_keep_every_note(tmp_path):
    def run(number):
        export = tmp_path / f"{number}.jsonl"
        export.write_text("\n".join(json_lines(GAME, {number: f"note {number}"})))
        return main(["import", str(export), "-o", str(tmp_path / f"{number}.fool")])

    with ThreadPoolExecutor(12) as pool:
        assert set(pool.map(run, range(12))) == {0}
    assert read_notes(GAME) == {number: f"note {number}" for number in range(12)}
