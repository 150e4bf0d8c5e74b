"""Where things are kept."""

import os
from pathlib import Path

from fool_tui.storage.paths import typed_path

SUFFIX = ".fool"


def data_folder() -> Path:
    if home := os.environ.get("FOOL_HOME"):
        return typed_path(home)
    import platformdirs

    return platformdirs.user_data_path("fools-journey", appauthor=False)


def games_folder() -> Path:
    return data_folder() / "games"


def boards_folder() -> Path:
    return data_folder() / "boards"
