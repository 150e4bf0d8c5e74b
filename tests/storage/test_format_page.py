"""docs/reference/file-format.md is enough to read a file by, and what it shows is true."""

import json
import re
import shlex
import subprocess
import sys
from pathlib import Path
from typing import get_args

import pytest

from engine.history import MAX_EVENTS
from engine.setup import PAWNS
from fool_tui.cli import main
from fool_tui.export import json_in
from fool_tui.export.json_out import json_lines
from fool_tui.storage import frames, recording
from fool_tui.storage.recording import read_game
from fool_tui.storage.records import Dice, pack_event
from tests.support.files import BUNDLED, eventful_records, framed
from tests.support.waiting import PATIENCE

PAGE = (Path(__file__).parents[2] / "docs/reference/file-format.md").read_text(encoding="utf-8")


def blocks(language):
    return re.findall(rf"```{language}\n(.*?)```", PAGE, re.S)


def test_the_pages_reader_reads_games_with_msgpack_alone(tmp_path):
    (torn := tmp_path / "torn.fool").write_bytes(framed(eventful_records())[:-2])
    paths = [*BUNDLED.values(), torn]
    script = (
        "import json, sys\nsys.modules.update(engine=None, fool_tui=None)\n"
        f"{blocks('python')[0]}\n"
        "print(json.dumps([read_fool(open(path, 'rb').read()) for path in sys.argv[1:]]))"
    )
    games = json.loads(
        subprocess.check_output([sys.executable, "-c", script, *paths], timeout=PATIENCE)
    )
    for path, game in zip(paths, games, strict=True):
        ours = read_game(path)
        assert game == [ours.records[0], list(map(pack_event, ours.history.events))]


def test_the_pages_reader_finds_damage():
    exec(blocks("python")[0], names := {})
    with pytest.raises(ValueError, match="damaged after event 0"):
        names["read_fool"](framed(eventful_records()).replace(b"Mira", b"Mina", 1))


def test_the_commands_print_what_the_page_shows(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    for example in "".join(blocks("console")).split("$ fool ")[1:]:
        command, shown = example.split("\n", 1)
        assert main(shlex.split(command)) == 0
        assert capsys.readouterr() == (shown, "")


def test_the_replays_page_names_every_bundled_game():
    page = (Path(__file__).parents[2] / "docs/replays.md").read_text(encoding="utf-8")
    assert [title for title in BUNDLED if f"`{title}`" not in page] == []


def test_the_page_has_the_real_mark_keys_lines_and_limits():
    assert frames.MARK.hex(" ") in PAGE
    lines = list(json_lines(read_game(BUNDLED["a-gift-of-a-win"])))
    assert blocks("json")[0].splitlines() == lines[1:3]
    records = [record for record in eventful_records() if record["type"] != "proof"]
    keys = {key for record in [*records, json.loads(lines[0])] for key in record}
    for word in [*keys, *PAWNS, *get_args(Dice), *(record["type"] for record in records)]:
        assert f"`{word}`" in PAGE
    limits = PAGE.split("## Limits")[1]
    for limit in [
        f"{frames.MAX_FILE_BYTES // 2**20} MiB, {recording.MAX_RECORDS:,} records",
        f"{recording.MAX_VALUES:,} values",
        f"{frames.MAX_RECORD_BYTES:,} bytes, {frames.MAX_RECORD_VALUES:,} values",
        f"nested {frames.MAX_DEPTH} deep",
        f"{MAX_EVENTS:,} events, {recording.MAX_SEAT_CHANGES:,} changes of seat",
        f"{json_in.MAX_LINES:,} lines of {json_in.MAX_LINE:,} characters",
    ]:
        assert limit in limits
