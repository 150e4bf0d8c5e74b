"""Every use of Textual's private names. tests/ui/test_textual_private.py guards each of them."""

from textual._xterm_parser import XTermParser
from textual.drivers._writer_thread import WriterThread
from textual.keys import _character_to_key as key_name

from fool_tui.ui.terminal.textual_private.painted_app import PaintedApp, Rivals
from fool_tui.ui.terminal.textual_private.screen import ThriftyScreen, ThriftyWidget
from fool_tui.ui.terminal.textual_private.shared_app import SharedProcessApp, forget_closed_apps

__all__ = [
    "PaintedApp",
    "Rivals",
    "SharedProcessApp",
    "ThriftyScreen",
    "ThriftyWidget",
    "WriterThread",
    "XTermParser",
    "forget_closed_apps",
    "key_name",
]
