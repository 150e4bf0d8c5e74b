"""The terminal sizes at which screens change their layout."""

from textual.geometry import Size

MIN_WIDTH, MIN_HEIGHT = 40, 20
FULL_WIDTH, FULL_HEIGHT = 80, 23  # the whole board and its side panels fit from here up
TALL = 40

# Every screen has one class from each list, for its style sheet.
WIDTH_CLASSES = [(0, "-narrow"), (FULL_WIDTH, "-wide")]
HEIGHT_CLASSES = [(0, "-low"), (FULL_HEIGHT, "-short"), (TALL, "-tall")]


def is_narrow(terminal: Size) -> bool:
    return terminal.width < FULL_WIDTH
