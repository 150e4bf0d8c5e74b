import json
import os
import subprocess
import sys
import zipfile
import zlib
from pathlib import Path

import pytest

from engine.cards import ARCANA
from fool_tui.storage.recording import read_game
from replays import record
from tests.support.files import BUNDLED
from tests.support.waiting import PATIENCE

ROOT = Path(__file__).parents[2]
OUTCOMES = json.loads((ROOT / "replays" / "outcomes.json").read_text())


def test_every_game_has_a_recipe_and_an_outcome():
    assert BUNDLED.keys() == OUTCOMES.keys() == record.RECIPES.keys()
    assert len(BUNDLED) >= 5


@pytest.mark.parametrize("title", OUTCOMES)
def test_a_released_game_replays_as_it_was_played(title):
    game = read_game(BUNDLED[title])
    assert game.problem is None
    assert record.outcome(BUNDLED[title]) == OUTCOMES[title]
    assert record.RECIPES[title].fits(game.history)


def test_together_they_show_every_card():
    shown = {name for outcome in OUTCOMES.values() for name in outcome["arcana"]}
    assert shown == {card.name for card in ARCANA}


def test_the_script_finds_the_same_games_and_overwrites_none(tmp_path):
    kept = tmp_path / "full-table.fool"
    kept.write_bytes(BUNDLED["short-and-sharp"].read_bytes())
    (tmp_path / "outcomes.json").write_text('{"full-table": "released"}')
    record.main(tmp_path)
    for title, path in (BUNDLED | {"full-table": BUNDLED["short-and-sharp"]}).items():
        new, old = read_game(tmp_path / f"{title}.fool"), read_game(path)
        assert (new.header, new.records[1:]) == (old.header, old.records[1:])
    assert kept.read_bytes() == BUNDLED["short-and-sharp"].read_bytes()
    outcomes = json.loads((tmp_path / "outcomes.json").read_text())
    assert outcomes.pop("full-table") == "released"
    assert outcomes.keys() == OUTCOMES.keys() - {"full-table"}
    for title, outcome in outcomes.items():  # today's set-up states more, so its bytes differ
        checksum = zlib.crc32((tmp_path / f"{title}.fool").read_bytes())
        assert outcome == OUTCOMES[title] | {"file_crc32": checksum}


def test_a_wheel_built_from_the_sdist_finds_them_inside_the_package(tmp_path):
    build = [sys.executable, "-m", "build", "--no-isolation", "--outdir", tmp_path, ROOT]
    subprocess.run(build, check=True, capture_output=True, timeout=PATIENCE)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(site := tmp_path / "site")
    assert not (site / "replays").exists()
    script = "from fool_tui.storage.home import *; print(*bundled_games(), sep='\\n')"
    listed = subprocess.check_output(
        [sys.executable, "-c", script], cwd=site, text=True, timeout=PATIENCE
    )
    folder = os.path.realpath(site / "fool_tui" / "replays")
    assert listed.splitlines() == [os.path.join(folder, f"{title}.fool") for title in BUNDLED]
