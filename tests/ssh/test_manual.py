"""docs/reference/server.md says what the server does."""

import configparser
import re
import shlex
from pathlib import Path

from fool_tui.cli.entry import build_parser
from fool_tui.server.limits import Limits
from tests.support.terminal import FOOL, Terminal

PAGE = (Path(__file__).parents[2] / "docs/reference/server.md").read_text(encoding="utf-8")


def test_the_limits_are_the_stated_ones():
    stated = re.findall(r"\| (\d+) \| `--([a-z-]+)` \|", PAGE)
    assert {flag.replace("-", "_"): int(value) for value, flag in stated} == Limits()._asdict()


def test_the_systemd_unit_runs_a_sound_command():
    unit = configparser.ConfigParser()
    unit.read_string(re.search(r"```ini\n(.*?)```", PAGE, re.S)[1])
    _, *argv = shlex.split(unit["Service"]["ExecStart"])
    assert build_parser(argv).parse_args(argv).command == "serve"
    assert (
        unit["Service"]["Environment"] == f"FOOL_HOME=/var/lib/{unit['Service']['StateDirectory']}"
    )


def test_the_greeting_is_as_shown():
    shown = re.search(r"\$ fool serve\n(.*?)```", PAGE, re.S)[1]
    openings = re.compile(r"^[A-Za-z ]+[:/]", re.M)
    with Terminal([*FOOL, "serve", "--listen", "127.0.0.1:0"], size=(200, 24)) as owner:
        owner.wait_for("Ctrl-C stops the server.")
        assert openings.findall(owner.text) == openings.findall(shown)
