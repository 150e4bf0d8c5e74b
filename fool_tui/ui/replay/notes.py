"""Notes as the log shows them."""

from fool_tui.storage.notes import Notes
from fool_tui.ui.theme.look import Look
from fool_tui.ui.theme.rows import Row


def with_notes(asides: dict[int, list[Row]], notes: Notes, look: Look) -> dict[int, list[Row]]:
    """The log's asides by event, with each note after the others of its event."""
    return asides | {
        number: [*asides.get(number, ()), [look.span("Note: ", "mystic"), look.span(text)]]
        for number, text in notes.items()
    }
