"""The link that seats browsers at a table, and its QR code."""

from functools import partial
from itertools import zip_longest
from typing import Any, ClassVar

import segno
from rich.segment import Segment
from rich.style import Style
from textual import events, on
from textual.binding import Binding, BindingType
from textual.geometry import Size

from engine import Setup
from fool_tui.table import commands as c
from fool_tui.table.place import Place
from fool_tui.table.roster import Roster
from fool_tui.table.updates import Reply
from fool_tui.table.views import GameView, RoomView
from fool_tui.ui.theme.rows import Row, fit, width_of, wrap
from fool_tui.ui.widgets.dialogs import choose
from fool_tui.ui.widgets.page import QUIT, DrawnPage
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


def _poster(code: list[Row], link: list[Row], lines: list[Row], room: Size) -> list[Row]:
    """The words go beside the code or else under it, and a code with no room is left out."""
    side = width_of(code[0]) + 3 if code else 0
    if len(code) + len(link) > room.height or side - 2 > room.width:
        code, side = [], 0
    is_under = side + _LEAST_WORDS > room.width
    width = room.width - 2 - (0 if is_under else side)
    words = [row for line in lines for row in wrap(line, width)]
    if is_under:
        return [*code, *link, *words]
    pairs = zip_longest(code, words[: room.height - len(link) - 1], fillvalue=Row())
    rows = [[*fit(left, side), *right] for left, right in pairs]
    return [[], *rows, [], *link] if len(rows + link) + 2 <= room.height else [*rows, *link]


class ShareScreen(DrawnPage):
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
        self._place = place
        self._view: RoomView | GameView = place.view()
        self._post = partial(self.call_later, self._show)
        self._address, self._first_seated, self._is_lonely = 0, self._people(), False

    def on_mount(self) -> None:
        self._place.subscribe(self._post)
        self.set_timer(LONELY_SECONDS, self._advise)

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
        choose(self.app, "Free a seat", "Whose?", names, lambda seat: self._do(c.Free(names[seat])))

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

    @on(events.ScreenResume)
    def _show(self, _update: object = None) -> None:
        if self._place.game:
            self.action_back()
            return
        self._view = self._place.view()
        self.drawing.redraw()
        self.refresh_bindings()

    def paint(self, width: int, height: int) -> list[Row]:
        look, links = self.app.look, self._view.links
        link = links[self._address % len(links)] if links else ""
        code = qr_rows(link) if link and look.unicode else []
        written = wrap([look.span(link, "accent")], width - 2)
        rows = _poster(code, written, self._words(), Size(width, height))
        return [[Segment(" "), *row] for row in rows]

    def _words(self) -> list[Row]:
        look, view, terms = self.app.look, self._view, _terms(self._view)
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
        return words


def _terms(view: RoomView | GameView) -> Roster | Setup:
    return view.history.setup if isinstance(view, GameView) else view.roster
