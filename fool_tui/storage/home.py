"""Where things are kept: the data folder, and the games that ship with the program."""

import os
from pathlib import Path

from fool_tui.storage.paths import typed_path

SUFFIX = ".fool"
_PACKAGE = Path(__file__).resolve().parent.parent
# A wheel carries the games inside the package; a checkout has them beside it.
_BUNDLED = _PACKAGE / "replays" if (_PACKAGE / "replays").is_dir() else _PACKAGE.parent / "replays"


def data_folder() -> Path:
    if home := os.environ.get("FOOL_HOME"):
        return typed_path(home).absolute()
    import platformdirs

    return platformdirs.user_data_path("fools-journey", appauthor=False)


def games_folder() -> Path:
    return data_folder() / "games"


def boards_folder() -> Path:
    return data_folder() / "boards"


def party_path(game: str) -> Path:
    """Where the link and the phones' seats of the party with this game's id are kept."""
    return data_folder() / "parties" / f"{game}.json"


def bundled_games() -> list[Path]:
    return sorted(_BUNDLED.glob(f"*{SUFFIX}"))


def is_bundled(path: Path) -> bool:
    try:
        return path.parent.samefile(_BUNDLED)
    except (OSError, ValueError):
        return False
