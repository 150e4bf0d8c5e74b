"""Exporting from the viewer. A server's guest is told the command that fetches the game."""

from pathlib import Path
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import Static

from engine import FoolError
from fool_tui.export.formats import (
    export_lines,
    export_target,
    failure_of,
    format_of,
    notes_sent,
    write_lines,
)
from fool_tui.storage.errors import show_path
from fool_tui.storage.notes import NO_NOTES, Notes
from fool_tui.storage.recording import Recording
from fool_tui.ui.themed_app import ThemedApp
from fool_tui.ui.widgets.dialogs import Ask, Choose
from fool_tui.ui.widgets.page import BACK, Dialog, sheet
from fool_tui.words.phrases import counted, sentence

_QUESTION = (
    "A .html file is one page that opens in any browser. "
    "End the name in .txt for the story, .jsonl for data, or .cast for asciinema."
)
_WITH_NOTES = {0: "Leave my notes out", 1: "Include my notes"}


class Fetch(Dialog[None]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("c", "copy", "Copy the command"), BACK]

    def __init__(self, command: str) -> None:
        super().__init__()
        self._command = command

    def compose(self) -> ComposeResult:
        yield sheet(
            "Share",
            Static("To fetch this game, run this on your own machine:"),
            Static(self._command, markup=False, classes="heading gap"),
            Static(
                "Then run 'fool replay game.fool', and press s there for a page to send.",
                classes="gap",
            ),
        )

    def action_copy(self) -> None:
        self.app.copy_to_clipboard(self._command)
        self.notify("Copied, if your terminal allows it.")


def share(app: ThemedApp, recording: Recording, notes: Notes, title: str, number: int) -> None:
    if app.guest:
        app.push_screen(Fetch(f"{app.ssh_command()} get {recording.header.id} > game.fool"))
        return
    frozen = recording.snapshot()

    def begin(path: Path, sent: Notes) -> None:
        app.notify(f"Writing {show_path(path.name)}…")
        # The app's worker, so that the export goes on if the viewer is closed.
        app.run_worker(lambda: _write(app, frozen, sent, path, number), thread=True)

    def named(typed: str | None) -> None:
        if typed is None:
            return
        with app.reporting():
            path = export_target(typed)

            def chosen(include: int | None) -> None:
                if include is not None:
                    begin(path, notes if include else NO_NOTES)

            if notes:
                question = f"You have written {counted(len(notes), 'note')} on this game."
                app.push_screen(Choose("Share", question, _WITH_NOTES), chosen)
            else:
                begin(path, NO_NOTES)

    app.push_screen(Ask("Share", _QUESTION, export_target, f"{title}.html"), named)


def _write(app: ThemedApp, recording: Recording, notes: Notes, path: Path, number: int) -> None:
    form = format_of(path)
    try:
        if form == "cast":
            from fool_tui.ui.replay.cast import cast_lines

            write_lines(path, cast_lines(recording, None, notes))
        else:
            write_lines(path, export_lines(form, recording, notes))
    except FoolError as error:
        app.notify(sentence(error), severity="error", timeout=10)
        return
    said = [f"Wrote {show_path(path)}"]
    if notes:
        said.append(f"{notes_sent(notes)}.")
    if form == "html" and number > 0:
        said.append(f"Add #{number} to its address to open it here.")
    app.notify("\n".join(said), timeout=10)
    if failure := failure_of(recording):
        app.notify(f"{sentence(failure)}.", severity="warning", timeout=20)
