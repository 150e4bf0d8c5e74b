"""The last words to someone who leaves a game unfinished."""

from fool_tui.storage.errors import SaveError
from fool_tui.storage.paths import shell_word
from fool_tui.table.place import Place


def farewell(place: Place, options: str = "") -> str:
    """Say how to resume the game, after checking that its file still holds it."""
    file = place.table.log.file
    if not place.is_owner:
        return "The game is saved."
    try:
        file.restore()
    except SaveError as error:
        return f"The game is not saved: {error}."
    saved = file.take_notice() or "The game is saved."
    return f"{saved} To go on: fool resume {shell_word(file.path)} {options}".strip()
