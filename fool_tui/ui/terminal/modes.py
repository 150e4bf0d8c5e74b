"""The escape codes that give a terminal to the app, and give it back."""

# The alternate screen, no cursor, no wrapping, bracketed paste, and the mouse. The kitty keyboard
# protocol is left off: we need none of it, and terminals handle layouts better without it.
ENTER = "\x1b[?1049h\x1b[?25l\x1b[?7l\x1b[?2004h\x1b[?1000h\x1b[?1003h\x1b[?1006h"
LEAVE = "\x1b[?1006l\x1b[?1003l\x1b[?1000l\x1b[?2004l\x1b[?7h\x1b[m\x1b[?1049l\x1b[?25h"
