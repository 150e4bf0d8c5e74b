"""The examples on the pages about analysis, bots and boards."""

import json
import re
import shlex
from pathlib import Path

import pytest

from fool_tui.storage.boards import read_board
from tests.support.piped import run_fool

DOCS = Path(__file__).parents[2] / "docs"


def blocks(language, *pages):
    text = "".join((DOCS / f"{page}.md").read_text(encoding="utf-8") for page in pages)
    return re.findall(f"```{language}\n(.*?)```", text, re.DOTALL)


@pytest.mark.parametrize(
    "line", "".join(blocks("sh", "reference/analysis", "reference/bots", "boards")).splitlines()
)
def test_each_command_runs(line, tmp_path):
    words = shlex.split(line.replace("--games 2000", "--games 8"), comments=True)[1:]
    done = run_fool(*words, cwd=tmp_path)
    assert (done.returncode, done.stderr) == (0, "")
    assert (tmp_path / words[-1]).read_text(encoding="utf-8") if "-o" in words else done.stdout


def test_both_bots_play_whole_games(capsys):
    for example in blocks("python", "reference/bots"):
        exec(example, {})
    assert re.fullmatch(r"Climber won \d+ of 300\n\w+ wins\n", capsys.readouterr().out)


def test_the_board_file_loads(tmp_path):
    (tmp_path / "board.toml").write_text(blocks("toml", "boards")[0])
    assert read_board(tmp_path / "board.toml").footsteps == {6: 3, 44: 12}


@pytest.mark.parametrize(
    ("heading", "command"),
    [
        ("The simulator", "simulate --games 1 --json"),
        ("A game in JSON", "analyse short-and-sharp --json"),
        ("Records in JSON", "stats --json"),
    ],
)
def test_each_json_key_is_documented(heading, command):
    keys = json.loads(run_fool(*command.split()).stdout.splitlines()[0])
    page = (DOCS / "reference/analysis.md").read_text(encoding="utf-8")
    text = page.split(f"\n## {heading}\n")[1].split("\n## ")[0]
    assert [key for key in keys if f"`{key}`" not in text] == []
