"""These fail when an upgrade of Textual changes a private name that we lean on."""

import ast
import asyncio
import sys
from functools import partial
from pathlib import Path

import pyte
import pytest
from textual.drivers._writer_thread import WriterThread
from textual.widgets import Input, Static

import fool_tui
from fool_tui.ssh.bridge import ChannelDriver
from fool_tui.storage.settings import Settings
from fool_tui.ui.app import BaseApp
from fool_tui.ui.game.screen import GameScreen
from fool_tui.ui.terminal.textual_private import (
    SharedProcessApp,
    XTermParser,
    key_name,
)
from fool_tui.ui.widgets.guarded_list import GuardedList
from fool_tui.ui.widgets.page import Dialog, sheet
from fool_tui.ui.widgets.painted import Painted
from tests.support.games import new_game, setup_of
from tests.support.places import give
from tests.support.waiting import soon


class Probe(BaseApp, SharedProcessApp):
    """An app with an emulator for its channel."""

    def __init__(self, **options):
        super().__init__(Settings(speed="instant"), **options)
        self.terminal = pyte.Screen(80, 24)
        self.send = pyte.Stream(self.terminal).feed
        self.driver_class = partial(ChannelDriver, self.send, lambda: None, pytest.fail)

    @property
    def cells(self):
        rows = self.terminal.buffer
        cells = (rows[y][x] for y in range(24) for x in range(80))
        return [cell.bg if cell.data == " " and not cell.reverse else cell for cell in cells]

    async def visit(self, script):
        await self.run_async(size=(80, 24), auto_pilot=script)


@pytest.mark.parametrize("look", [{"depth": "true"}, {"depth": "none", "unicode": False}])
async def test_rows_drawn_past_the_compositor_are_what_it_would_draw(look):
    app, table = Probe(**look), new_game(setup_of(Ann=1, 愚者=1), seed=3)
    compared = []

    async def script(pilot):
        await app.push_screen(game := GameScreen(table))
        for turn in range(8):
            if turn == 5:
                app.notify("A toast, which nothing may be drawn over", timeout=600)
            await pilot.pause()
            question = table.view().question
            await give(table, question.options[0] if question.options else None)
            await pilot.pause()
            await pilot.pause()
            direct, shortcut = app.cells, all(map(app.open_region, game.query(Painted)))
            app._display(game, game._compositor.render_full_update())
            compared.append((shortcut, direct == app.cells))
        app.exit()

    await app.visit(script)
    assert app.failure is None
    assert {shortcut for shortcut, _ in compared} == {True, False}
    assert all(same for _, same in compared)


@pytest.mark.parametrize("rounds", range(0, 24, 2))
async def test_an_app_may_close_at_any_moment_of_a_screens_opening(rounds):
    class Form(Dialog):
        def compose(self):
            yield sheet("Form", Input())

        def on_mount(self):
            self.query_one(Input).focus()

    async def script(pilot):
        app.push_screen(Form())
        for _ in range(rounds):
            await asyncio.sleep(0)
        app.exit()

    await soon((app := Probe()).visit(script))
    assert app.failure is None


async def test_a_key_counts_as_bound_while_its_action_is_closed():
    async def script(pilot):
        await app.push_screen(game := GameScreen(new_game(setup_of(Ann=1, Bob=1))))
        await pilot.pause()
        closed.update(app.bound_keys() - game.active_bindings.keys())
        app.exit()

    closed = set()
    await (app := Probe()).visit(script)
    assert "u" in closed


async def test_a_list_with_no_room_takes_the_page_keys():
    async def script(pilot):
        (options := GuardedList("one", "two")).display = False
        await app.mount(options)
        options.highlighted = 1
        options.action_page_up()
        options.action_page_down()
        assert options.highlighted == 1
        app.exit()

    await (app := Probe()).visit(script)
    assert app.failure is None


async def test_a_crash_is_kept_and_the_process_keeps_its_streams(capsys):
    app, streams, seen = Probe(), (sys.stdout, sys.stderr), []

    async def script(pilot):
        await app.mount(Static("here"))
        seen.append((sys.stdout, sys.stderr))
        app.call_later(lambda: 1 / 0)

    await asyncio.wait_for(app.visit(script), 60)
    assert isinstance(app.failure, ZeroDivisionError)
    assert seen == [streams]
    assert capsys.readouterr() == ("", "")


def test_the_parser_reads_keys_the_mouse_and_the_cursors_place():
    messages = XTermParser().feed("a\x1b[A\x1b[<0;3;4M\x1b[1;2R")
    assert [type(m).__name__ for m in messages] == ["Key", "Key", "MouseDown", "CursorPosition"]
    assert key_name("?") == "question_mark"


def test_the_terminal_driver_queues_its_output_where_we_look():
    writer = WriterThread(sys.stdout)
    writer.write("frame")
    assert not writer._queue.empty()


def test_no_other_module_imports_a_private_name():
    importers = {
        path.stem
        for path in Path(fool_tui.__file__).parent.rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(node, ast.ImportFrom) and (node.module or "").startswith("textual")
        if any("._" in f"{node.module}.{name.name}" for name in node.names)
    }
    assert importers == {"textual_private"}


async def test_an_app_leaves_the_loops_tasks_lazy(monkeypatch):
    def eager(loop, coroutine, **options):
        return asyncio.Task(coroutine, loop=loop, **options)

    async def script(pilot):
        factories.append(asyncio.get_running_loop().get_task_factory())
        pilot.app.exit()

    # Python 3.11 has none, and must still show the fault.
    monkeypatch.setattr(asyncio, "eager_task_factory", eager, raising=False)
    factories = []
    await Probe().visit(script)
    assert factories == [None]
