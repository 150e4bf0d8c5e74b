"""The first screen."""

import asyncio
from pkgutil import resolve_name
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Center, Vertical
from textual.geometry import Size

from engine.cards import FOOL, STAR, WORLD
from fool_tui.library.games import Latest, find_latest, glance
from fool_tui.library.summary import Summary
from fool_tui.ui.board.card import framed
from fool_tui.ui.menu.offers import Offer, Offers
from fool_tui.ui.theme.pictures import PICTURE_HEIGHT, PICTURE_WIDTH, picture
from fool_tui.ui.theme.rows import Row, centre, joined
from fool_tui.ui.widgets.background import in_background
from fool_tui.ui.widgets.page import COMMANDS, HELP, QUIT, KeyBar, Page
from fool_tui.ui.widgets.painted import Painted
from fool_tui.words.phrases import sentence
from fool_tui.words.tiles import numeral

_CONTINUE = Offer("c", "Continue", "", "resume")
# `open` loads a screen only when it is picked.
_EDITOR = "open('editor.screen:EditorScreen')"
ENTRIES = [
    Offer("n", "New game", "two to six people or bots", "open('room.new_game:NewGameScreen')"),
    Offer("d", "Daily journey", "one game, the same for everyone", "daily"),
    Offer("p", "Party", "friends join with their phones", "party"),
    Offer("l", "With friends", "here, on this Wi-Fi or far away", "open('room.lan:FriendsScreen')"),
    Offer("v", "Replays", "saved games, and some to watch", "open('replay.library:LibraryScreen')"),
    Offer("s", "Records", "wins, rivals and cards met", "open('records.screen:RecordsScreen')"),
    Offer("b", "Board editor", "copy a board in, or design one", _EDITOR),
    Offer("r", "Rules", "learnt in a minute", "app.rules"),
    Offer("o", "Settings", "theme, speed and more", "app.settings"),
]
_TITLE = (
    "╭─╴╭─╮╭─╮╷  ╷╭─╮     ╷╭─╮╷ ╷╭─╮╭╮╷╭─╴╷ ╷",
    "├─ │ ││ ││   ╰─╮     ││ ││ │├┬╯│││├─ ╰┬╯",
    "╵  ╰─╯╰─╯╰─╴ ╰─╯   ╰─╯╰─╯╰─╯╵╰╴╵╰╯╰─╴ ╵ ",
)
_PLAIN_TITLE = ("", "F O O L ' S   J O U R N E Y", "")
_MENU = 11  # lines for the entries and the keys
_THREE_CARDS = 57  # columns


class Banner(Painted):
    DEFAULT_CSS = "Banner { height: auto; }"

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        scale = 2 if viewport.height >= 36 and viewport.width >= 110 else 1
        # The menu's own lines come first.
        return min(PICTURE_HEIGHT * scale + 7, viewport.height - _MENU)

    def paint(self, width: int, height: int) -> list[Row]:
        look = self.look
        drawn = look.unicode and width >= len(_TITLE[0]) and height >= PICTURE_HEIGHT + 6
        title = [[look.span(line, "accent")] for line in (_TITLE if drawn else _PLAIN_TITLE)]
        credit = [look.span("a tarot race by NotBored", "mystic")]
        cards = self._cards(width, 2 if height > 2 * PICTURE_HEIGHT + 6 else 1)
        if height < PICTURE_HEIGHT + 6:
            title = title[1:2]
        return [centre(row, width) for row in (*cards, *title, credit)]

    def _cards(self, width: int, scale: int) -> list[Row]:
        look, inner = self.look, PICTURE_WIDTH * scale
        cards = []
        for card in (FOOL, STAR, WORLD) if width >= _THREE_CARDS else (FOOL, WORLD):
            art = picture(card, look, inner, PICTURE_HEIGHT * scale)
            title = [look.span(f" {numeral(card)} ", "road")]
            cards.append(framed(look, title, art, [], "road", inner, inner + 2))
        return [joined(rows, "  ") for rows in zip(*cards, strict=True)]


class MenuScreen(Page[None]):
    DEFAULT_CSS = """
    MenuScreen > Vertical { align: center middle; }
    MenuScreen Offers { width: 54; }
    MenuScreen.-narrow Offers { width: 20; text-overflow: clip; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        *(entry.binding for entry in (_CONTINUE, *ENTRIES)),
        QUIT,
        HELP,
        COMMANDS,
    ]

    def __init__(self) -> None:
        super().__init__()
        self._list = Offers()
        self._game: Summary | None = None  # the one that Continue opens
        self._told: set[str] = set()

    def compose(self) -> ComposeResult:
        yield Vertical(Banner(), Center(self._list))
        yield KeyBar()

    def on_screen_resume(self) -> None:
        self._list.highlighted = None
        if latest := glance():
            self._found(latest)
        else:  # many games are new to the index
            self._game = None
            self._offer("Looking at saved games")
            in_background(self, find_latest, self._offer, self._found, self._failed)

    def on_screen_suspend(self) -> None:
        self.workers.cancel_node(self)

    def _found(self, latest: Latest) -> None:
        self._game = game = latest.game
        self._offer(game and f"turn {game.turns}: {', '.join(game.players)}")
        for problem in latest.problems:
            if problem not in self._told:
                self._told.add(problem)
                self.notify(sentence(problem), severity="warning", timeout=10)

    def _failed(self, problem: str) -> None:
        self._found(Latest(None, [problem]))

    def _offer(self, to_continue: str | None) -> None:
        first = _CONTINUE._replace(note=to_continue or "", action="resume" if self._game else "")
        self._list.show([first, *ENTRIES] if to_continue else ENTRIES, 15)

    async def action_resume(self) -> None:
        from fool_tui.resuming import resume_game
        from fool_tui.storage.game_file import GameFile

        if self._game:
            with self.app.reporting():
                self.app.enter(await resume_game(GameFile.open(self._game.path)))
                return
            self.on_screen_resume()  # another program has taken or removed it meanwhile

    async def action_daily(self) -> None:
        from fool_tui.library.daily import open_daily
        from fool_tui.table.daily import daily_number
        from fool_tui.table.home import home_place

        if self.app.screen is self:
            with self.app.reporting():
                self.app.enter(home_place(await asyncio.to_thread(open_daily, daily_number())))

    async def action_party(self) -> None:
        from fool_tui.table.roster import Roster, usual_name
        from fool_tui.web.party import Party

        if self.app.screen is self:
            with self.app.reporting():
                self.app.enter(await Party.open(usual_name(self.app.settings), Roster(hints=True)))

    def action_open(self, name: str) -> None:
        self.app.push_screen(resolve_name(f"fool_tui.ui.{name}")())
