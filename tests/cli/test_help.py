import re
import shlex
from pathlib import Path

import pytest

from fool_tui import __version__
from fool_tui.cli import main
from fool_tui.cli.entry import COMMANDS, build_parser


def printed(capsys, *args):
    with pytest.raises(SystemExit) as caught:
        main(args)
    assert caught.value.code == 0
    return capsys.readouterr().out


@pytest.mark.parametrize("command", COMMANDS)
def test_help_has_an_example_that_the_parser_takes(capsys, monkeypatch, command):
    monkeypatch.setenv("COLUMNS", "400")
    text = printed(capsys, command, "--help")
    example = text[text.index("example") :].splitlines()[0]
    words = shlex.split(example[example.index(f"fool {command}") :].removesuffix(')"'))
    assert build_parser().parse_args(words[1:]).command == command
    assert text.isascii()


def test_the_main_help_lists_just_the_commands_of_the_manual(capsys):
    page = (Path(__file__).parents[2] / "docs/reference/commands.md").read_text(encoding="utf-8")
    listed = re.findall(r"^    ([a-z]+)\b", printed(capsys, "--help"), re.M)
    assert sorted(listed) == sorted(re.findall(r"^### `fool (\w+)`", page, re.M))


def test_version(capsys):
    assert printed(capsys, "--version") == f"fool {__version__}\n"


def test_rules_fit_the_terminal_and_follow_the_options(capsys, monkeypatch, tmp_path):
    monkeypatch.setenv("COLUMNS", "60")
    (board := tmp_path / "attic.toml").write_text("[footsteps]\n5 = 9")
    assert main(["rules", "--board", str(board), "--rule", "ending=exact"]) == 0
    text = capsys.readouterr().out
    assert max(map(len, text.splitlines())) < 60
    assert "Tile 5 Footstep 9" in " ".join(text.split())
    assert "Homeward you throw one die" in " ".join(text.split())
