"""The docs' examples run, their links lead somewhere, and their lists match the product."""

import re
import shlex
import subprocess
import sys
import typing
from pathlib import Path

import pytest

import engine
from engine import cards, happenings
from engine.house_rules import HOUSE_RULES
from fool_tui.cli.entry import COMMANDS, build_parser
from fool_tui.lines import look_ups
from fool_tui.server.commands import LOBBY_COMMANDS
from fool_tui.table.commands import GAME_COMMANDS, ROOM_COMMANDS, tag_of, word_of
from fool_tui.web import session
from tests.support.piped import run_fool
from tests.support.waiting import PATIENCE

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").rglob("*.md"))]
FENCE = re.compile(r"^```(\w*)\n(.*?)^```", re.M | re.S)


def page(name):
    return (ROOT / "docs" / name).read_text(encoding="utf-8")


def blocks(text, language):
    return [code for kind, code in FENCE.findall(text) if kind == language]


def prose(path):
    return FENCE.sub("", path.read_text(encoding="utf-8"))


def anchors(path):
    titles = re.findall(r"^#+ (.*)", prose(path), re.M)
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


@pytest.mark.parametrize(
    "code",
    [
        pytest.param(code, id=f"{path.name}-{number}")
        for path in PAGES
        for number, code in enumerate(blocks(path.read_text(encoding="utf-8"), "python"), 1)
    ],
)
def test_a_python_example_runs(code, tmp_path):
    (tmp_path / "example.py").write_text(code, encoding="utf-8")
    command = [sys.executable, "example.py"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=PATIENCE)
    assert (done.returncode, done.stderr) == (0, "")


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_relative_links_lead_somewhere(path):
    broken = []
    for link in re.findall(r'(?:\]\(|src=")([^)"\s]+)', prose(path)):
        name, _, anchor = link.partition("#")
        target = path.parent / name if name else path
        if ":" not in name and not (target.exists() and (not anchor or anchor in anchors(target))):
            broken.append(link)
    assert broken == []


@pytest.mark.parametrize("command", ["", *COMMANDS])
def test_the_commands_page_names_exactly_a_commands_options(command):
    parser = build_parser([command])
    if command:
        parser = parser._subparsers._group_actions[0].choices[command]
    options = {option for action in parser._actions for option in action.option_strings}
    heading = f"### `{f'fool {command}'.strip()}`\n"
    section = page("reference/commands.md").split(heading)[1].split("\n#")[0]
    assert set(re.findall(r"(?<![\w-])--?[a-z][a-z-]*", section)) == options - {"-h", "--help"}


@pytest.mark.parametrize("name", ["phones.md", "friends.md", "replays.md", "records.md"])
def test_a_pages_commands_are_understood(name):
    lines = re.findall(r"^fool (.*)", "".join(blocks(page(name), "sh")), re.M)
    assert lines
    for words in (shlex.split(line, comments=True) for line in lines):
        assert build_parser(words).parse_args(words).command == words[0]


def test_the_browsers_page_names_every_command_that_a_page_may_send():
    rows = re.findall(r"^\| page \|.*", page("reference/browsers.md"), re.M)
    named = set(re.findall(r'(?:"do": "|`)(\w+)', "".join(rows)))
    assert named - {"pong", "page"} == set(map(tag_of, session._KINDS))


def test_the_lines_page_names_every_command_of_the_line_front_ends():
    text = page("reference/lines.md").split("## A server's lobby")[0]
    kinds = [kind for kind in (*GAME_COMMANDS, *ROOM_COMMANDS) if kind.help]
    assert set(re.findall(r'"do": "(\w+)"', text)) == {"answer", "help", *map(tag_of, kinds)}
    table = text.split("## Plain mode")[1].split("\n## ")[0]
    typed = " ".join(re.findall(r"^\| (`.+?) \|", table, re.M))
    assert set(re.findall(r"`(\w+)[^`]*`", typed)) == {
        "help",
        *look_ups.LOOK_UPS,
        *map(word_of, kinds),
    }


def test_the_lines_page_names_every_command_of_a_servers_lobby():
    text = page("reference/lines.md").split("## A server's lobby")[1].split("\n## ")[0]
    kinds = [kind for kind in LOBBY_COMMANDS if kind.help]
    assert set(re.findall(r'"do": "(\w+)"', text)) == {"help", *map(tag_of, kinds)}
    assert all(f"`{word_of(kind)}" in text for kind in kinds)


def test_the_plain_transcript_is_real():
    command, *lines = blocks(page("reference/lines.md"), "console")[0].splitlines()
    typed = "".join(f"{line[2:]}\n" for line in lines if line.startswith("> "))
    shown = "\n".join(line for line in lines if not line.startswith("> "))
    assert shown in run_fool(*shlex.split(command)[2:], typed=typed).stdout


def test_the_api_page_names_everything_public():
    named = set(re.findall(r"\w+", " ".join(re.findall(r"`([^`\n]+)`", page("reference/api.md")))))
    tuples = [*typing.get_args(happenings.Happening), engine.State, engine.Pawn, engine.Question]
    fields = {field for kind in tuples for field in (kind.__name__, *kind._fields)}
    assert {*engine.__all__, *fields} - named == set()


def test_the_rules_page_matches_the_cards_the_board_and_the_house_rules():
    text, board = page("rules.md"), engine.CLASSIC
    assert all(f"| {card.tile} | {card.name} |" in text for card in cards.ARCANA)
    assert ", ".join(f"{tile} ({steps})" for tile, steps in board.footsteps.items()) in text
    for way in ("forward", "backward"):
        tiles = ", ".join(str(tile) for tile, points in board.arrows.items() if points == way)
        assert f"| {way.capitalize()} arrows | {tiles} |" in text
    assert all(f"| `{value}`" in text for values in HOUSE_RULES.values() for value in values)


def test_the_architecture_page_names_only_files_that_exist():
    paths = re.findall(r"`(\w+/[\w/]*(?:\.py)?)`", page("reference/architecture.md"))
    missing = [
        path for path in paths if not any((ROOT / top / path).exists() for top in ("", "fool_tui"))
    ]
    assert (len(paths) > 40, missing) == (True, [])
