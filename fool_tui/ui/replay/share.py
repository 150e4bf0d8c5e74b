"""Exporting from the viewer. A server's guest is told the command that fetches the game."""

from functools import partial
from pathlib import Path

from fool_tui.export.formats import export_lines, export_target, format_of, write_export
from fool_tui.storage.errors import show_path
from fool_tui.storage.notes import NO_NOTES, Notes
from fool_tui.storage.recording import Recording
from fool_tui.ui.replay.cast import cast_lines
from fool_tui.ui.themed_app import ThemedApp
from fool_tui.ui.widgets.dialogs import ask_for, choose, confirm
from fool_tui.words.phrases import counted

_QUESTION = (
    "A .html file is one page that opens in any browser. "
    "End the name in .txt for the story, .jsonl for data, or .cast for asciinema."
)
_FETCH = (
    "To fetch this game, run this on your own machine:\n\n{}\n\n"
    "Then run 'fool replay game.fool', and press s there for a page to send."
)
_WITH_NOTES = {0: "Leave my notes out", 1: "Include my notes"}


def offer_export(
    app: ThemedApp, recording: Recording, notes: Notes, title: str, number: int
) -> None:
    if app.guest:
        command = f"{app.ssh_command()} get {recording.header.id} > game.fool"
        confirm(app, "Copy", _FETCH.format(command), partial(_copy, app, command))
        return
    frozen = recording.snapshot()

    def begin(path: Path, with_notes: int) -> None:
        app.notify(f"Writing {show_path(path.name)}…")
        sent = notes if with_notes else NO_NOTES
        # The app's worker, so that the export goes on if the viewer is closed.
        app.run_worker(partial(_write, app, frozen, sent, path, number), thread=True)

    def named(path: Path) -> None:
        if notes:
            question = f"You have written {counted(len(notes), 'note')} on this game."
            choose(app, "Share", question, _WITH_NOTES, partial(begin, path))
        else:
            begin(path, False)

    ask_for(app, "Share", _QUESTION, export_target, named, f"{title}.html")


def _copy(app: ThemedApp, command: str) -> None:
    app.copy_to_clipboard(command)
    app.notify("Copied, if your terminal allows it.")


def _write(app: ThemedApp, recording: Recording, notes: Notes, path: Path, number: int) -> None:
    form = format_of(path)
    with app.reporting():
        make = cast_lines if form == "cast" else partial(export_lines, form)
        said = write_export(path, make(recording, notes=notes), recording, notes)
        if form == "html" and number > 0:
            said.append(f"Add #{number} to its address to open it here.")
        app.notify("\n".join(said), timeout=20)
