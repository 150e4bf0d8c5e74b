"""These fail when an upgrade of Textual changes a private name that we lean on."""

import ast
import asyncio
import sys
from functools import partial
from pathlib import Path

import pyte
import pytest
from textual import events, on
from textual._styles_cache import StylesCache
from textual.drivers._writer_thread import WriterThread
from textual.widgets import OptionList, Static

import fool_tui
from fool_tui.ssh.bridge import ChannelDriver
from fool_tui.storage.settings import Settings
from fool_tui.table.home import new_game
from fool_tui.ui.base_app import BaseApp
from fool_tui.ui.game.screen import GameScreen
from fool_tui.ui.terminal.textual_private import (
    SharedProcessApp,
    XTermParser,
    forget_closed_apps,
    handlers,
)
from fool_tui.ui.widgets.guarded_list import GuardedList
from fool_tui.ui.widgets.page import Page
from fool_tui.ui.widgets.painted import Painted
from tests.support.games import setup_of
from tests.support.waiting import until


class Probe(BaseApp, SharedProcessApp):
    """An app with an emulator for its channel."""

    def __init__(self, **options):
        super().__init__(Settings(speed="instant"), **options)
        self.terminal = pyte.Screen(80, 24)
        self.send = pyte.Stream(self.terminal).feed
        self.touched = lambda: None
        self.driver_class = partial(ChannelDriver, self)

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
            question = table.my_question
            table.answer(question.options[0] if question.options else None)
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


async def test_a_widget_that_is_shown_while_a_frame_is_due_is_drawn():
    class Listing(Page):
        def compose(self):
            yield Static("Games")
            (hidden := OptionList()).display = False
            yield hidden

    async def script(pilot):
        await app.push_screen(page := Listing())
        await pilot.pause()
        options = page.query_one(OptionList).add_option("Ann's game")
        options.display = True
        page._dirty_widgets.add(options)
        page._draw_frame()
        assert not page._compositor._full_map_invalidated
        await until(lambda: "Ann's game" in "".join(app.terminal.display))
        app.exit()

    await (app := Probe()).visit(script)
    assert app.failure is None


async def test_a_screen_opens_as_textual_would_draw_and_style_it():
    async def script(pilot):
        await app.push_screen(game := GameScreen(new_game(setup_of(Ann=1, Bob=1))))
        await until(lambda: "roll two dice" in "".join(app.terminal.display))
        await pilot.pause()
        opened = app.cells
        app.stylesheet.update(game)
        game._refresh_layout()
        app._display(game, game._compositor.render_full_update())
        assert opened == app.cells
        shown = [each.binding for each in game.active_bindings.values() if each.enabled]
        ours = app.shown_bindings(app.rival_bindings(game))
        assert [binding for _, binding in ours] == [b for b in shown if b.show]
        app.exit()

    await (app := Probe()).visit(script)
    assert app.failure is None


async def test_remembered_handlers_are_those_that_textual_finds():
    class Decorated(Static):
        @on(events.Key)
        def note(self):
            return "noted"

    async def script(pilot):
        await app.push_screen(game := GameScreen(new_game(setup_of(Ann=1, Bob=1))))
        await game.mount(Decorated(), OptionList())
        for pump in (app, game, *game.query("*")):
            for message in (events.Key("a", "a"), events.Idle(), events.Mount(), events.Show()):
                asked = message.handler_name, message
                found = list(handlers._search(pump, *asked))
                assert list(pump._get_dispatch_methods(*asked)) == found
                counts.append(len(found))
                message.prevent_default()
                assert not list(pump._get_dispatch_methods(*asked))
        app.exit()

    counts = []
    await (app := Probe()).visit(script)
    assert app.failure is None
    assert max(counts) > 1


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


async def test_apps_of_one_theme_share_their_parsed_rules_and_keep_no_frame():
    rules = []

    async def script(pilot):
        await pilot.app.push_screen(GameScreen(new_game(setup_of(Ann=1, Bob=1))))
        await pilot.pause()
        rules.append(pilot.app.stylesheet.rules[0])
        assert not any(widget._styles_cache._cache for widget in pilot.app.screen.query(Painted))
        pilot.app.exit()

    for depth in ("true", "true", "16"):
        await (app := Probe(depth=depth)).visit(script)
        assert app.failure is None
    assert rules[0] is rules[1] is not rules[2]


def test_the_parser_reads_keys_the_mouse_and_the_cursors_place():
    messages = XTermParser().feed("a\x1b[A\x1b[<0;3;4M\x1b[1;2R")
    assert [type(m).__name__ for m in messages] == ["Key", "Key", "MouseDown", "CursorPosition"]
    forget_closed_apps()
    assert StylesCache.get_inner_outer.cache_info().currsize == 0


def test_the_terminal_driver_queues_its_output_where_we_look():
    writer = WriterThread(sys.stdout)
    writer.write("frame")
    assert not writer._queue.empty()


def test_no_other_package_imports_a_private_name():
    importers = {
        path.parent.name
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
