"""A game's lesser options, side by side, with one line that explains the one in focus."""

from collections.abc import Mapping
from typing import Any, TypeVar

from textual.app import ComposeResult
from textual.containers import ItemGrid, VerticalGroup
from textual.widgets import Static

from fool_tui.ui.widgets.picker import Picker, field

T = TypeVar("T")


class OptionsGrid(VerticalGroup):
    DEFAULT_CSS = """
    OptionsGrid ItemGrid { height: auto; grid-rows: 1; }
    OptionsGrid .note { min-height: 1; }
    """

    def __init__(self) -> None:
        super().__init__()
        self._labels: dict[Picker[Any], str] = {}
        self._notes: dict[Picker[Any], Mapping[Any, str]] = {}
        self._note = Static(markup=False, classes="note")

    def add(self, label: str, values: Mapping[T, tuple[str, str]], value: T) -> Picker[T]:
        """Call it before the grid is shown. Each value has a name and a note."""
        picker = Picker(
            {each: name for each, (name, _) in values.items()},
            value,
            label.lower().replace(" ", "-"),
            width=13,
        )
        self._labels[picker] = label
        self._notes[picker] = {each: note for each, (_, note) in values.items()}
        return picker

    def compose(self) -> ComposeResult:
        fields = (field(label, picker) for picker, label in self._labels.items())
        yield ItemGrid(*fields, min_column_width=23, stretch_height=False)
        yield self._note

    def explain(self) -> None:
        notes = (notes.get(p.value, "") for p, notes in self._notes.items() if p.has_focus)
        if (note := next(notes, "")) != self._note.content:
            self._note.update(note)

    def on_descendant_focus(self) -> None:
        self.explain()

    def on_descendant_blur(self) -> None:
        self.explain()
