"""A key that is held down, with a keyboard's timing however slow this machine is.

The press and its repeats are sent in one piece, with marks for the pauses between them. The
program is the real one, except that its decoder counts each mark as that much time gone by.
"""

from tests.support.ssh import fool_after

_DELAY, _INTERVAL = "\x1e", "\x1f"
TIMED_FOOL = fool_after(f"""
import re
from fool_tui.ui.terminal.decoder import InputDecoder

def feed(decoder, data, real=InputDecoder.feed, pauses={{{_DELAY!r}: 0.3, {_INTERVAL!r}: 1 / 30}}):
    *repeats, rest = re.split(rb"([\\x1e\\x1f])", data)
    found, passed = [], 0
    for key, mark in zip(repeats[::2], repeats[1::2]):
        for message in real(decoder, key) + decoder.flush():
            message.time = found[0].time + passed if found else message.time
            found.append(message)
        passed += pauses[mark.decode()]
    return found + real(decoder, rest)

InputDecoder.feed = feed
""")


def hold(terminal, key):
    """The terminal must lead to `TIMED_FOOL`, and have nothing else on its way there."""
    terminal.send(key + _DELAY + (key + _INTERVAL) * 16)
