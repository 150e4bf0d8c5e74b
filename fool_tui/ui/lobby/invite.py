"""The question of whom to invite, and to which game."""

from typing import ClassVar

from textual.binding import BindingType

from fool_tui.server.commands import Challenge, InviteToClassic
from fool_tui.server.views import LobbyView
from fool_tui.table.place import Place
from fool_tui.table.updates import Reply
from fool_tui.ui.widgets.dialogs import Ask
from fool_tui.ui.widgets.page import BACK, FORM_KEYS
from fool_tui.ui.widgets.picker import Choices


class InviteDialog(Ask):
    BINDINGS: ClassVar[list[BindingType]] = [*FORM_KEYS, ("enter", "send", "Invite"), BACK]

    def __init__(self, place: Place[LobbyView], name: str = "") -> None:
        super().__init__("Invite", "Whom? They need not be here now.", self._invite, name)
        self._place = place
        labels = {False: "Classic", True: "Free will"}
        notes = {False: "Luck decides.", True: "You choose each move, and it is rated."}
        self._free_will = Choices(labels, False, notes=notes, width=12)
        self.fields = [self._free_will.add_class("gap")]

    async def action_send(self) -> None:
        await self.on_input_submitted()

    async def _invite(self, name: str) -> None:
        kind = Challenge if self._free_will.value else InviteToClassic
        if isinstance(reply := await self._place.do(kind(name)), Reply):
            self.notify(" ".join(reply.prose()), timeout=8)
