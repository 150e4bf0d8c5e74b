"""A player's page: their rating, wins against a fair share, rivals and latest games."""

from itertools import zip_longest
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical

from fool_tui.server.listing import of_result
from fool_tui.server.replies import PlayerReply
from fool_tui.server.store import ladder
from fool_tui.server.views import LobbyView
from fool_tui.table.place import Place
from fool_tui.ui.lobby.dialogs import InviteDialog
from fool_tui.ui.lobby.sections import title_row
from fool_tui.ui.theme.rows import Row, fit, spread, wrap
from fool_tui.ui.widgets.key_bar import KeyBar
from fool_tui.ui.widgets.page import BACK, HELP, QUIT, Page, sheet
from fool_tui.ui.widgets.painted import Painted
from fool_tui.words.phrases import counted

_SIDE_BY_SIDE = 64  # columns
_BAR = 10
_LEVELS = "▁▂▃▄▅▆▇█"


def rating_text(standing: ladder.Standing) -> str:
    return "" if standing.rating is None else f"{standing.rating}{' ?'[standing.provisional]}"


class Record(Painted):
    DEFAULT_CSS = "Record { height: 1fr; }"

    def __init__(self, page: ladder.Page, account: str) -> None:
        super().__init__()
        self._page, self._account = page, account

    def paint(self, width: int, height: int) -> list[Row]:
        top = [*self._summary(width), []]
        if not self._page.recent:
            return top
        if width >= _SIDE_BY_SIDE:
            half = (width - 4) // 2
            pairs = zip_longest(self._rivals(half), self._recent(half), fillvalue=Row())
            return top + [[*fit(left, half + 4), *right] for left, right in pairs]
        rivals = self._rivals(width)[: (height - len(top)) // 2]
        return [*top, *rivals, [], *self._recent(width)]

    def _summary(self, width: int) -> list[Row]:
        span, standing = self.look.span, self._page.standing
        rank = span(f"number {standing.rank} on the ladder" * bool(standing.rank), "dim")
        rows = [spread([span(standing.name, "accent")], [rank] * (width > 48), width), []]
        if not standing.games:
            return [*rows, [span("No finished game yet.", "dim")]]
        wins = [
            span(f"{counted(standing.wins, 'win')} in {counted(standing.games, 'game')}"),
            span(f", against a fair share of {standing.fair_share:.1f}", "dim"),
        ]
        rows += wrap(wins, width)
        if standing.rating is None:
            return [*rows, [span("No rated game yet.", "dim")]]
        rating = [span("Rating "), span(rating_text(standing).strip(), "mystic")]
        rating.append(span(f" after {counted(standing.rated_games, 'game')}  ", "dim"))
        return [*rows, [*rating, span(self._trend(width - 32), "mystic")]]

    def _trend(self, width: int) -> str:
        ratings = self._page.ratings[-max(width, 1) :]
        if len(ratings) < 2 or not self.look.unicode:
            return ""
        low, spread_ = min(ratings), max(ratings) - min(ratings) or 1
        return "".join(_LEVELS[(each - low) * (len(_LEVELS) - 1) // spread_] for each in ratings)

    def _rivals(self, width: int) -> list[Row]:
        span, rows = self.look.span, [title_row(self.look, "Head to head", width)]
        for rival in self._page.rivals:
            won = round(_BAR * rival.wins / rival.games)
            lost = min(round(_BAR * rival.losses / rival.games), _BAR - won)
            bar = [span("━" * won, "good"), span("·" * (_BAR - won - lost), "road")]
            score = span(f" {rival.wins}–{rival.losses} ")
            rows.append(spread([span(rival.name)], [score, *bar, span("─" * lost, "bad")], width))
        return rows if len(rows) > 1 else [*rows, [span("No rival yet.", "dim")]]

    def _recent(self, width: int) -> list[Row]:
        span, rows = self.look.span, [title_row(self.look, "Latest games", width)]
        for result in self._page.recent:
            facts = of_result(result, self._account, subject="")
            change = result.players[min(facts.mine)].change
            left = [span(f"{facts.label:<5}", "good" if facts.label == "Won" else "dim")]
            right = span(f" {facts.game if change is None else format(change, '+')}", "dim")
            rows.append(spread([*left, span(facts.who)], [right], width))
        return rows


class PlayerScreen(Page[None]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("i", "invite", "Invite", priority=True, tooltip="Invite this player to a game"),
        BACK,
        QUIT,
        HELP,
    ]

    def __init__(self, place: Place[LobbyView], player: PlayerReply) -> None:
        super().__init__()
        self._place, self._player = place, player
        self._record = Record(player.page, player.account)

    def compose(self) -> ComposeResult:
        yield Vertical(sheet("Record", self._record).add_class("tall"), classes="centred")
        yield KeyBar()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "invite" or not self._player.is_you

    def action_invite(self) -> None:
        self.app.push_screen(InviteDialog(self._place, self._player.page.standing.name))
