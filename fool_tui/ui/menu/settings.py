"""Preferences. Each takes effect, and is stored, as it is changed."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.widgets import Button

from fool_tui.storage.settings import CHOICES
from fool_tui.ui.menu.reading import legend
from fool_tui.ui.theme.look import Depth
from fool_tui.ui.widgets.page import FORM_KEYS, PAGE_KEYS, Page, centred, sheet
from fool_tui.ui.widgets.painted import Drawing
from fool_tui.ui.widgets.picker import Picker, field

_NOTES = {
    "theme": "Dark tarot, light, or high contrast",
    "glyphs": "Choose ascii if lines and pawns look broken",
    "speed": "Of dice, pawns and bots",
    "reach": "On the board, how likely each tile is",
    "chances": "Each player's estimated chance of winning",
    "bell": "Ring on your turn in a network game",
}
_DEPTHS: dict[Depth, str] = {"true": "millions", "256": "256", "16": "16", "none": "none"}


def _label(value: str | bool) -> str:
    return value if isinstance(value, str) else "on" if value else "off"


class SettingsScreen(Page[None]):
    DEFAULT_CSS = """
    SettingsScreen #legend { height: auto; }
    SettingsScreen.-narrow #legend { display: none; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        *FORM_KEYS,
        Binding("enter", "back", show=False),
        *PAGE_KEYS,
    ]

    def compose(self) -> ComposeResult:
        fields = []
        for name, values in CHOICES.items():
            now = (name == "speed" and self.app.speed) or getattr(self.app.settings, name)
            labels = {value: _label(value) for value in values}
            picker = Picker(labels, now, name, dict.fromkeys(values, _NOTES[name]))
            fields.append(field(name.capitalize(), picker))
        notes = dict.fromkeys(_DEPTHS, "What this terminal can show, until you quit")
        fields.append(field("Colours", Picker(_DEPTHS, self.app.depth, "depth", notes)))
        done = Horizontal(Button("Done", action="screen.back"), classes="buttons")
        sample = Drawing(lambda width, _: legend(self.app.look, width), "legend").add_class("gap")
        return centred(sheet("Settings", *fields, sample, done))

    def on_picker_changed(self, event: Picker.Changed) -> None:
        if event.picker.id == "depth":
            self.app.depth = event.picker.value
            self.app.apply_look()
        else:
            self.app.change_settings(**{str(event.picker.id): event.picker.value})
