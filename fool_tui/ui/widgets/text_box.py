"""A line to type in."""

from textual import events
from textual.widgets import Input

from engine.text import is_control


class TextBox(Input):
    """It doesn't blink, since an idle screen runs no timer, and it takes no control character."""

    def __init__(
        self, value: str = "", *, limit: int, placeholder: str = "", id: str | None = None
    ) -> None:
        super().__init__(value, placeholder, max_length=limit, id=id, compact=True)
        self.cursor_blink = False

    def replace(self, text: str, start: int, end: int) -> None:
        super().replace("".join(char for char in text if not is_control(char)), start, end)

    async def on_key(self, event: events.Key) -> None:
        """Textual runs bindings later than it takes letters, which reorders a burst of keys."""
        if event.is_printable:
            return
        if event.character and not is_control(event.character):
            # Textual would drop a joiner or a wide space, which emoji and some scripts need.
            self.replace(event.character, *self.selection)
            event.stop()
            return
        active = self.screen.active_bindings.get(event.key)
        if active and (active.node is self or event.key in ("tab", "shift+tab")):
            event.stop(await self.app.run_action(active.binding.action, active.node))
