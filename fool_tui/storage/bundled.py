"""The recorded games that ship with the program."""

from pathlib import Path

from fool_tui.storage.home import SUFFIX

_PACKAGE = Path(__file__).resolve().parent.parent
# A wheel carries them inside the package; a checkout has them beside it.
_FOLDER = _PACKAGE / "replays" if (_PACKAGE / "replays").is_dir() else _PACKAGE.parent / "replays"


def bundled_games() -> list[Path]:
    return sorted(_FOLDER.glob(f"*{SUFFIX}"))


def is_bundled(path: Path) -> bool:
    try:
        return path.parent.samefile(_FOLDER)
    except (OSError, ValueError):
        return False
