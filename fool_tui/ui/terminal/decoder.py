"""Turns the bytes from a terminal into Textual's events, for our own terminal and for guests.

Textual's parser names the keys, but it raises on some sequences, and it types out the ones that it
doesn't know, digits and all. So the stream is cut into whole sequences here, and one that can't be
understood is dropped whole. No input raises.
"""

import codecs
import re
import time

from textual import constants, events
from textual.message import Message
from textual.messages import TerminalSupportsSynchronizedOutput

from fool_tui.typed import LineEnds
from fool_tui.ui.terminal.textual_private import XTermParser

MAX_PASTE = 4096  # characters; the rest of a longer paste is dropped
_MAX_SEQUENCE = 32  # characters; Textual knows none that is longer
_PASTE_PATIENCE = 2  # seconds, after which the end of a paste may count as lost
_ESC, _PASTE_START, _PASTE_END = "\x1b", "\x1b[200~", "\x1b[201~"

_UNFINISHED = re.compile(
    r"\x1b( \[ (M.{0,2} | \[ | [ -?]*) | O [0-9;]* | [\]P_] [^\x00-\x1f]* \x1b? )?", re.X | re.S
)
_SEQUENCE = re.compile(
    r"""\x1b(
        \[ M ...                                # a click, in the oldest form
      | \[ \[? [ -?]* [@-~]?                    # most keys, the mouse and reports
      | O [0-9;]* [@-~]?                        # the keypad, and some arrows
      | [\]P_] [^\x00-\x1f]* (\x07 | \x1b\\)?   # an answer to another program's query
      | [^\x00-\x0c\x0e-\x1f]                   # Alt and a key
    )?""",
    re.X | re.S,
)
_WANTED = (events.Key, events.MouseEvent, events.CursorPosition, TerminalSupportsSynchronizedOutput)


class InputDecoder:
    def __init__(self, encoding: str = "utf-8") -> None:
        self._decode = codecs.getincrementaldecoder(encoding)("replace").decode
        self._line_ends = LineEnds(b"\r")
        self._parser = XTermParser()
        self._rest = ""  # the start of a sequence whose end has yet to come
        self._paste: str | None = None
        self._paste_began = 0.0

    @property
    def patience(self) -> float | None:
        """Seconds of silence after which `flush` is due, or None if nothing is unfinished."""
        if self._paste is not None:
            return _PASTE_PATIENCE
        return constants.ESCAPE_DELAY if self._rest else None

    def feed(self, data: bytes) -> list[Message]:
        """The events that these bytes complete. They all bear the same time."""
        now, text = time.monotonic(), self._decode(self._line_ends.unify(data))
        found = self.flush() if self._is_new_key(text, now) else []
        text, at, self._rest = self._rest + text, 0, ""
        while at < len(text):
            if self._paste is not None:
                at = self._read_paste(text, at, found)
            elif text[at] != _ESC:
                found += self._parse(text[at])
                at += 1
            elif _UNFINISHED.fullmatch(text, at) and len(text) - at <= MAX_PASTE:
                self._rest = text[at:]
                break
            elif sequence := _SEQUENCE.match(text, at):
                found += self._read_sequence(sequence[0])
                at = sequence.end()
        for message in found:
            message.time = now
        return found

    def flush(self) -> list[Message]:
        """Stop waiting. Only silence tells the Escape key from the start of a sequence."""
        rest, paste, self._rest, self._paste = self._rest, self._paste, "", None
        if paste is not None:
            return [events.Paste(paste)]
        return self._read_sequence(rest) if rest else []

    def _is_new_key(self, text: str, now: float) -> bool:
        """Whether this is a key of its own, and no part of what is unfinished."""
        if self._paste is not None:
            return len(text) == 1 and now - self._paste_began > _PASTE_PATIENCE
        # Alt and a key arrive together, so this is Escape and then another key.
        return self._rest == _ESC and not text.startswith(("[", "O"))

    def _read_paste(self, text: str, at: int, found: list[Message]) -> int:
        pasted, end, _ = text[at:].partition(_PASTE_END)
        taken = at + len(pasted) + len(end)
        before, escape, after = pasted.rpartition(_ESC)
        if not end and escape and _PASTE_END.startswith(escape + after):
            pasted, self._rest = before, escape + after
        self._paste = f"{self._paste}{pasted}"[:MAX_PASTE]
        if end:
            found += self.flush()
        return taken

    def _read_sequence(self, sequence: str) -> list[Message]:
        if sequence == _ESC:
            return [events.Key("escape", _ESC)]
        if sequence == _PASTE_START:
            self._paste, self._paste_began = "", time.monotonic()
            return []
        found = self._parse(sequence) if len(sequence) <= _MAX_SEQUENCE else []
        # Textual takes any number for a character's code, even one that no key types.
        return [message for message in found if getattr(message, "key", "").isprintable()]

    def _parse(self, sequence: str) -> list[Message]:
        try:
            found = list(self._parser.feed(sequence))
        except (ValueError, ArithmeticError):  # absurd numbers
            found = []
        if len(found) == 1 and isinstance(found[0], _WANTED):
            return found
        self._parser = XTermParser()  # it may be waiting for more, or have changed its mode
        return []
