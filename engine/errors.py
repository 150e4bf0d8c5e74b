"""What the engine raises. Each message is one line, fit to show to a player."""


class FoolError(Exception):
    """Base of every error that bad input can cause."""


class SetupError(FoolError):
    """Players, a board or house rules that can't make a game."""


class Refusal(FoolError):
    """An event that doesn't answer the pending question. Nothing has changed."""


def quote(value: object, limit: int = 48) -> str:
    """Bad input as an error may show it: short, and with no control character."""
    try:
        text = repr(value)
    except (ValueError, RecursionError):  # a number or a nesting too large to print
        return "a huge value"
    return text if len(text) <= limit else text[: limit - 3] + "..."
