"""A person's preferences, kept as TOML that they may edit."""

import os
import shutil
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from engine.errors import quote
from fool_tui.storage.disk import write_whole
from fool_tui.storage.errors import FileError, show_path, trying_to
from fool_tui.storage.home import data_folder
from fool_tui.storage.toml_file import plain_word, read_toml, with_values

# Each setting's values, the default first. The settings screen is built from this.
CHOICES: dict[str, tuple[str | bool, ...]] = {
    "theme": ("dark", "light", "contrast"),
    "glyphs": ("auto", "unicode", "ascii"),
    "speed": ("normal", "fast", "instant", "slow"),
    "reach": (False, True),
    "chances": (False, True),
    "bell": (True, False),
}
_FREE_FORM = {"name": (str, "text in quotes"), "last_game": (dict, "a table")}
_WORDS = {"true": True, "on": True, "yes": True, "false": False, "off": False, "no": False}


@dataclass
class Settings:
    """With no `path`, as for an SSH guest, they last only as long as the app."""

    theme: str = "dark"
    glyphs: str = "auto"
    speed: str = "normal"
    reach: bool = False
    chances: bool = False
    bell: bool = True
    name: str = ""  # as last used in a network game
    last_game: dict[str, Any] = field(default_factory=dict)
    path: Path | None = None
    problems: list[str] = field(default_factory=list)
    _text: str = field(default="", repr=False)  # of the file, when it was last sound
    _changes: dict[str, Any] = field(default_factory=dict, repr=False)  # that aren't in it yet

    @classmethod
    def load(cls) -> "Settings":
        """Never fails: what can't be used gets its default and a line in `problems`."""
        path = data_folder() / "settings.toml"
        settings = cls(path=path)
        try:
            settings._text, document = read_toml(path)
        except FileError as error:
            if not isinstance(error.__cause__, FileNotFoundError | NotADirectoryError):
                settings.problems.append(f"{error}; using the default settings")
            return settings
        for key, value in document.items():
            if problem := settings._take(key.lower(), value):
                settings.problems.append(f"{show_path(path)}: {problem}")
        return settings

    def _take(self, key: str, value: object) -> str | None:
        """Use one setting from the file, or return what is wrong with it."""
        if key in _FREE_FORM:
            kind, wanted = _FREE_FORM[key]
            if not isinstance(value, kind):
                return f"{key} must be {wanted}, not {quote(value)}"
            setattr(self, key, value)
            return None
        if key not in CHOICES:
            return f"unknown setting {quote(key)}"
        word = plain_word(str(value)) if isinstance(value, str | bool) else ""
        if (choice := _WORDS.get(word, word)) not in CHOICES[key]:
            allowed = ", ".join(str(choice).lower() for choice in CHOICES[key])
            return f"{key} can't be {quote(value)}; use {allowed}"
        setattr(self, key, choice)
        return None

    def change(self, **values: object) -> None:
        """Set these and store them. Raises SaveError, with the values set all the same."""
        for key, value in values.items():
            setattr(self, key, value)
        self._changes |= values
        if self.path is None:
            return
        try:
            # Another program, or an editor, may have changed the file since we read it.
            self._text, _ = read_toml(self.path)
        except FileError:
            if os.path.exists(self.path):
                with trying_to("write", self.path):  # keep what we can't understand
                    shutil.copyfile(self.path, self.path.with_suffix(".toml.bak"))
            else:
                self._text = ""
        self.problems.clear()
        self._text = with_values(self._text, self._changes)
        write_whole(self.path, self._text.encode())
        self._changes = {}
