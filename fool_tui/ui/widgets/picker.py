"""The controls of a form."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar, Generic, TypeVar

from rich.segment import Segment
from textual import events
from textual.binding import Binding, BindingType
from textual.containers import HorizontalGroup
from textual.geometry import Size
from textual.message import Message
from textual.widget import Widget
from textual.widgets import Label

from fool_tui.ui.theme.rows import Row, centre, wrap
from fool_tui.ui.widgets.painted import Painted

T = TypeVar("T")

_SYMBOL = 3  # columns; a picker squeezed to this shows only the symbol that starts its label


class Picker(Painted, Generic[T], can_focus=True):
    """One of a few values on one line, changed with Left and Right or by clicking.

    With `notes`, the rest of the line says what the value means. A note that doesn't fit there
    goes underneath while the picker has the focus.
    """

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left", "turn(-1)", "Change", key_display="←→"),
        Binding("right,space", "turn(1)", show=False),
    ]

    @dataclass
    class Changed(Message):
        picker: "Picker[Any]"

    def __init__(
        self,
        labels: Mapping[T, str],
        value: T,
        id: str | None = None,
        notes: Mapping[T, str] | None = None,
        width: int = 14,
    ) -> None:
        super().__init__(id=id)
        self.labels = dict(labels)
        self.value = value
        self._notes = notes or {}
        self._width = width
        self.styles.height = "auto"
        self.styles.width = "1fr" if notes else width + 1

    def show(self, value: T, labels: Mapping[T, str] | None = None) -> None:
        """Set the value from outside, with no `Changed`."""
        self.value, self.labels = value, dict(labels or self.labels)
        self._update()

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        return len(self.paint(width, 0))

    def paint(self, width: int, height: int) -> list[Row]:
        left, right = (" ", " ") if self.disabled else ("‹", "›")
        words, room = self.labels[self.value], min(self._width, width - 1) - 2
        label = centre([Segment(words if room > _SYMBOL else words.split()[0])], room)
        text = left + "".join(part.text for part in label) + right
        role = "button" if self.has_focus else None if self.disabled else "plain"
        box = self.look.span(text, role)
        note = self.look.span(self._notes.get(self.value, ""), "dim")
        if self._notes_fit(width):
            return [[box, Segment(" "), note]]
        return [[box], *(wrap([note], width) if self.has_focus else ())]

    def _notes_fit(self, width: int) -> bool:
        return all(self._width + len(note) < width for note in self._notes.values())

    def _update(self) -> None:
        if self.is_mounted and not self._notes_fit(self.size.width):
            self.refresh(layout=True)
        self.redraw()

    def watch_has_focus(self, _has_focus: bool) -> None:
        self._update()

    def watch_disabled(self, disabled: bool) -> None:
        super().watch_disabled(disabled)
        self.redraw()

    def action_turn(self, way: int) -> None:
        values = list(self.labels)
        self._pick(values[(values.index(self.value) + way) % len(values)])

    def on_mouse_down(self, event: events.MouseDown) -> None:
        self._click(event.x, event.y)

    def _click(self, x: int, y: int) -> None:
        if x < self._width and y == 0:
            self.action_turn(-1 if x < 2 else 1)

    def _pick(self, value: T) -> None:
        self.show(value)
        self.post_message(self.Changed(self))


class Choices(Picker[T]):
    """Shows all its values, each on a line with its note. Cramped, it puts them side by side."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up", "step(-1)", "Move", key_display="↑↓"),
        Binding("down", "step(1)", show=False),
    ]

    def action_step(self, way: int) -> None:
        """From the first value or the last, the arrows lead on through the form."""
        if 0 <= list(self.labels).index(self.value) + way < len(self.labels):
            self.action_turn(way)
        else:
            (self.screen.focus_next if way > 0 else self.screen.focus_previous)()

    def paint(self, width: int, height: int) -> list[Row]:
        look, boxes = self.look, []
        for value, label in self.labels.items():
            chosen = value == self.value
            role = ("button" if self.has_focus else "accent") if chosen else "dim"
            mark = "►" if chosen else " "
            boxes.append(look.span(f"{mark} {label}".ljust(self._width), role))
        if not self._notes_fit(width):
            return [boxes, *wrap([Segment(self._notes[self.value])], width)]
        notes = (look.span(self._notes[v], None if v == self.value else "dim") for v in self.labels)
        return [[box, Segment(" "), note] for box, note in zip(boxes, notes, strict=True)]

    def _click(self, x: int, y: int) -> None:
        values = list(self.labels)
        index = y if self._notes_fit(self.size.width) else x // self._width
        if index < len(values) and values[index] != self.value:
            self._pick(values[index])


def field(label: str, *controls: Widget) -> HorizontalGroup:
    """A line of a form."""
    return HorizontalGroup(Label(label, markup=False, classes="label"), *controls, classes="field")
