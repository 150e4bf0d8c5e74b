"""What the forms that lead to a game share."""

from textual import on
from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.widget import Widget
from textual.widgets import Button, Static

from engine import FoolError
from fool_tui.ui.widgets.page import Page, T, centred, sheet
from fool_tui.words.phrases import sentence


class Form(Page[T]):
    """Its first button submits it, as Enter does, and a FoolError from that is shown."""

    def frame(self, title: str, verb: str, *fields: Widget) -> ComposeResult:
        self._remark = Static(markup=False)
        self.tell("")
        buttons = Horizontal(Button(verb), Button("Back", id="back"), classes="buttons")
        return centred(sheet(title, *fields, self._remark, buttons))

    def tell(self, text: str, classes: str = "problem") -> None:
        self._remark.set_classes(classes).update(text)
        self._remark.display = bool(text)
        if text:
            self.call_after_refresh(self._remark.scroll_visible, animate=False)

    async def submit(self) -> None:
        raise NotImplementedError

    @on(Button.Pressed)
    async def action_submit(self) -> None:
        if self.focused and self.focused.id == "back":
            self.action_back()
        elif self.app.screen is self:
            try:
                await self.submit()
            except FoolError as error:
                self.tell(sentence(error))
