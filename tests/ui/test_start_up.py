"""The first screens load nothing heavy, which is what keeps the start quick."""

import pytest

from tests.support.ssh import fool_after
from tests.support.terminal import FOOL, Terminal

HEAVY = {
    "asyncssh",
    "confusable_homoglyphs",
    "cryptography",
    "engine.odds",
    "fool_tui.analysis",
    "fool_tui.lan.net",
    "fool_tui.lines",
    "fool_tui.server",
    "fool_tui.ssh",
    "ifaddr",
    "jinja2",
    "markdown_it",
    "multiprocessing",
    "openskill",
    "pygments",
    "shtab",
    "spake2",
    "zeroconf",
}
# Lists the modules at the moment that the screen's words are sent.
WATCH = """
import pathlib, sys, fool_tui.ui.launch
from fool_tui.ui.terminal.posix_driver import PosixDriver
write, loaded = PosixDriver.write, pathlib.Path({path!r})
def watch(driver, data):
    if {words!r} in data and not loaded.exists():
        loaded.write_text(" ".join(sys.modules))
    write(driver, data)
PosixDriver.write = watch
"""


@pytest.mark.parametrize(
    ("command", "words"),
    [([], "Settings"), (["play"], "Roll"), (["replay", "back-from-death"], "Step 0/")],
)
def test_the_first_frame_needs_no_heavy_module(tmp_path, command, words):
    path = tmp_path / "modules"
    with Terminal([*fool_after(WATCH.format(path=str(path), words=words)), *command]) as terminal:
        terminal.wait_for(words)
    loaded = set(path.read_text().split())
    assert "textual" in loaded
    assert sorted(loaded & HEAVY) == []
    assert ("fool_tui.table.table" in loaded) == ("play" in command)


def test_the_palette_opens_in_a_terminal():
    with Terminal([*FOOL, "play"]) as terminal:
        terminal.wait_for("Roll")
        terminal.send(":")
        terminal.wait_for("Search for commands")
        terminal.send("rules")
        terminal.press_until("\r", lambda: "race along one path" in terminal.text)


def test_the_collector_is_on_again_after_the_start():
    code = (
        "import gc, fool_tui.ui.game.screen as s\n"
        "s.GameScreen.action_roll = lambda game: game.notify(f'collecting: {gc.isenabled()}')"
    )
    with Terminal([*fool_after(code), "play"]) as terminal:
        terminal.wait_for("Roll")
        terminal.press_until(" ", lambda: "collecting: True" in terminal.text)
