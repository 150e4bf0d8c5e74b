"""The link that seats browsers at a table, and its QR code."""

from functools import partial
from typing import Any, ClassVar

import segno
from rich.segment import Segment
from rich.style import Style
from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from engine import Setup
from fool_tui.table import commands as c
from fool_tui.table.place import Place
from fool_tui.table.roster import Roster
from fool_tui.table.updates import Reply
from fool_tui.table.views import GameView, RoomView
from fool_tui.ui.theme.rows import Row, fit, width_of, wrap
from fool_tui.ui.widgets.dialogs import Choose
from fool_tui.ui.widgets.page import QUIT, KeyBar, Page
from fool_tui.ui.widgets.painted import Painted
from fool_tui.words.colours import colours_of
from fool_tui.words.rules import MOVE_NAMES

LONELY_SECONDS = 45  # with nobody new, after which the screen says what to check
_ADVICE = (
    "Nobody is getting in? Phones must be on this computer's Wi-Fi, and a guest network often "
    "keeps devices apart; a phone's hotspot will do instead. A firewall must let them in."
)
_INKS = ("#ffffff", "#000000")  # in every theme, since scanners want dark on light
_LEAST_WORDS = 30  # columns beside the code


def qr_rows(link: str) -> list[Row]:
    """Two modules to a cell, with the border of four that the standard asks for."""
    modules = [list(row) for row in segno.make_qr(link, error="L").matrix_iter(border=4)]
    modules.append(modules[0])
    return [
        [
            Segment(" " if top == low else "▀", Style(color=_INKS[top], bgcolor=_INKS[low]))
            for top, low in zip(upper, lower, strict=True)
        ]
        for upper, lower in zip(modules[::2], modules[1::2], strict=True)
    ]


class Poster(Painted):
    DEFAULT_CSS = "Poster { height: 1fr; }"
    link = ""
    words: tuple[Row, ...] = ()

    def paint(self, width: int, height: int) -> list[Row]:
        link = wrap([self.look.span(self.link, "accent")], width - 2)
        code = qr_rows(self.link) if self.link and self.look.unicode else []
        side = width_of(code[0]) + 3 if code else 0
        if len(code) + len(link) > height or side - 2 > width:
            code, side = [], 0
        if side + _LEAST_WORDS > width:
            rows = [*code, *link, *self._wrapped(width - 2)]
        else:
            words = self._wrapped(width - side - 2)
            lines = max(len(code), min(len(words), height - len(link) - 1))
            code, words = ([*part, *[[]] * lines][:lines] for part in (code, words))
            rows = [[*fit(left, side), *right] for left, right in zip(code, words, strict=True)]
            rows = [[], *rows, [], *link] if lines + len(link) + 2 <= height else [*rows, *link]
        return [[Segment(" "), *row] for row in rows]

    def _wrapped(self, width: int) -> list[Row]:
        return [row for line in self.words for row in wrap(line, width) or [[]]]


class ShareScreen(Page[None]):
    """It lies over a waiting room or a game, and gives way when the room's game begins."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "do('start')", "Start", tooltip="Begin with those who are seated"),
        Binding("b", "do('add_bot')", "Bot", tooltip="Seat a bot"),
        Binding("k", "do('sit')", "Play here", tooltip="Take a seat at this keyboard"),
        Binding("f", "free", "Free a seat", tooltip="Take a seat from its phone"),
        Binding("a", "address", "Other address", tooltip="Try another of this computer's networks"),
        Binding("escape", "back", "Back", tooltip="Go to the table"),
        Binding("n", "renew", "New link", tooltip="Replace the link; those with seats keep them"),
        QUIT,
    ]

    def __init__(self, place: Place[Any]) -> None:
        super().__init__()
        self._place, self._poster = place, Poster()
        self._view: RoomView | GameView = place.view()
        self._post = partial(self.call_later, self._show)
        self._address, self._first_seated, self._is_lonely = 0, self._people(), False

    def compose(self) -> ComposeResult:
        yield self._poster
        yield KeyBar()

    def on_mount(self) -> None:
        self._place.subscribe(self._post)
        self.set_timer(LONELY_SECONDS, self._advise)

    def on_screen_resume(self) -> None:
        self._show()

    def on_unmount(self) -> None:
        self._place.unsubscribe(self._post)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "address":
            return len(self._view.links) > 1
        if action == "free":
            return self._view.can(c.Free) and bool(self._people())
        return action != "do" or self._view.commands.get(str(parameters[0]), "") is None

    async def action_do(self, tag: str) -> None:
        await self._do(c.read_command({"do": tag}, self._place.kinds))

    async def action_renew(self) -> None:
        await self._do(c.Share("new"))

    def action_address(self) -> None:
        self._address += 1
        self._show()

    def action_free(self) -> None:
        names = self._people()

        async def free(seat: int | None) -> None:
            if seat is not None:
                await self._do(c.Free(names[seat]))

        self.app.push_screen(Choose("Free a seat", "Whose?", names), free)

    async def _do(self, command: c.Command) -> None:
        with self.app.reporting():
            reply = await self._place.do(command)
            if isinstance(command, c.Free) and isinstance(reply, Reply):
                self.notify(" ".join(reply.prose()))
        self._show()

    def _people(self) -> dict[int, str]:
        """Those who don't sit at this keyboard."""
        view = self._view
        mine = view.claimed if isinstance(view, GameView) else {view.seat}
        players = enumerate(_terms(view).players)
        return {seat: one.name for seat, one in players if one and not one.bot and seat not in mine}

    def _advise(self) -> None:
        self._is_lonely = True
        self._show()

    def _show(self, _update: object = None) -> None:
        if self._place.game:
            self.action_back()
            return
        self._view = view = self._place.view()
        look, terms = self.app.look, _terms(view)
        words = [[look.span("Scan the code to join", "accent")], []]
        for player, colour in zip(terms.players, colours_of(terms.players), strict=True):
            if player:
                level = look.span(f" ({player.bot} bot)" if player.bot else "", "dim")
                words.append([look.token(player, colour), look.span(f" {player.name}"), level])
            else:
                words.append([look.span(" ·  open", "dim")])
        game = f"{MOVE_NAMES[terms.rules.move]}, on the {terms.board.name} board."
        words += [[], [look.span(game, "dim")]]
        if isinstance(view, GameView):
            words.append([look.span("A newcomer watches, or takes a seat that you free.", "dim")])
        elif self._is_lonely and self._people() == self._first_seated:
            words += [[], [look.span(_ADVICE, "mystic")]]
        else:
            words.append([look.span("Esc changes the game and its seats.", "dim")])
        self._poster.link = view.links[self._address % len(view.links)] if view.links else ""
        self._poster.words = tuple(words)
        self._poster.redraw()
        self.refresh_bindings()


def _terms(view: RoomView | GameView) -> Roster | Setup:
    return view.history.setup if isinstance(view, GameView) else view.roster
