"""Every colour that the app uses, as Rich styles by role, for each theme and colour depth."""

from typing import Literal

Depth = Literal["true", "256", "16", "none"]
Palette = dict[str, str]


def _seats(ink: str, *colours: str) -> Palette:
    """Each player's colour, for their name and for their pawn."""
    names = {f"name{seat}": f"bold {colour}" for seat, colour in enumerate(colours)}
    return names | {f"pawn{seat}": f"bold {ink} on {colour}" for seat, colour in enumerate(colours)}


_DARK = {
    "page": "#e9e2f5 on #151022",
    "panel": "#e9e2f5 on #261d3d",
    "dim": "#a89cc6",
    "road": "#75669f",
    "accent": "bold #f2c96b",
    "mystic": "#c9a7ff",
    "good": "#84dba0",
    "bad": "#ff9191",
    "button": "bold #1c1430 on #f2c96b",
    "plain": "#c0b6da on #2e2649",
    "arcana": "bold #ffeab0 on #6136a8",
    "footstep": "#d9f8ff on #175a70",
    "forward": "#dcffe4 on #1d6238",
    "backward": "#ffe3e3 on #8c2a3e",
    "home": "#ffe6a6 on #60481a",
    "world": "bold #241703 on #f2c96b",
    "pointed": "bold #151022 on #ffffff",
    "offer": "bold #04261f on #6ff5d2",
    "die": "#1c1430 on #f5eedc",
    "night": "on #0c0918",
} | _seats("#151022", "#ffb454", "#5fd7ff", "#ff87b7", "#9be564", "#c7b3ff", "#f4f1e8")

# The nearest of the 256 colours to a dark violet is navy or black, so these are picked.
_DARK_256 = _DARK | {
    "page": "#e4e4e4 on #121212",
    "panel": "#e4e4e4 on #262626",
    "plain": "#c6c6c6 on #303030",
    "arcana": "bold #ffffaf on #5f00af",
    "footstep": "#d7ffff on #005f87",
    "forward": "#d7ffd7 on #005f00",
    "backward": "#ffd7d7 on #870000",
    "home": "#ffffaf on #875f00",
    "night": "on #080808",
}

_LIGHT = {
    "page": "#2b2140 on #faf4e6",
    "panel": "#2b2140 on #ece1c8",
    "dim": "#625775",
    "road": "#96866a",
    "accent": "bold #7d4e00",
    "mystic": "#6031b0",
    "good": "#17652f",
    "bad": "#a81f35",
    "button": "bold #ffffff on #6136a8",
    "plain": "#4d4260 on #e6dabd",
    "arcana": "bold #fff6dc on #6a3fb5",
    "footstep": "#073c4d on #a6dded",
    "forward": "#0d4020 on #b1e3b4",
    "backward": "#661020 on #f7b6b6",
    "home": "#4a3000 on #f7dc8e",
    "world": "bold #241703 on #eeb32a",
    "pointed": "bold #ffffff on #2b2140",
    "offer": "bold #ffffff on #00695c",
    "die": "#fffaf0 on #3b2d5c",
    "night": "on #191230",
} | _seats("#ffffff", "#9c4700", "#005f9e", "#b01868", "#2b6a0e", "#5f3dc4", "#3a3a3a")

_LIGHT_256 = (
    _LIGHT
    | {
        "page": "#262626 on #ffffff",
        "panel": "#262626 on #eeeeee",
        "dim": "#585858",
        "mystic": "#5f00af",
        "plain": "#444444 on #e4e4e4",
        "arcana": "bold #ffffd7 on #5f00af",
        "die": "#ffffff on #444444",
        "night": "on #121212",
    }
    | _seats("#ffffff", "#875f00", "#005faf", "#af005f", "#005f00", "#5f00d7", "#3a3a3a")
)

_CONTRAST = {
    "page": "#ffffff on #000000",
    "panel": "#ffffff on #1c1c1c",
    "dim": "#dadada",
    "road": "#ffffff",
    "accent": "bold #ffff00",
    "mystic": "#ffafff",
    "good": "#5fff5f",
    "bad": "#ffafaf",
    "button": "bold #000000 on #ffff00",
    "plain": "bold #ffffff on #303030",
    "arcana": "bold #000000 on #ffafff",
    "footstep": "bold #000000 on #5fffff",
    "forward": "bold #000000 on #5fff5f",
    "backward": "bold #ffffff on #af0000",
    "home": "bold #000000 on #ffd787",
    "world": "bold #000000 on #ffff00",
    "pointed": "bold underline #000000 on #ffffff",
    "offer": "bold #000000 on #afffd7",
    "die": "#000000 on #ffffff",
    "night": "on #000000",
} | _seats("#000000", "#ffaf00", "#00d7ff", "#ff87d7", "#87ff00", "#d7afff", "#ffffff")

_DARK_16 = {
    "page": "bright_white on black",
    "panel": "bright_white on black",
    "dim": "white",
    "road": "white",
    "accent": "bold bright_yellow",
    "mystic": "bright_magenta",
    "good": "bright_green",
    "bad": "bright_red",
    "button": "black on bright_yellow",
    "plain": "white on black",
    "arcana": "bold bright_white on magenta",
    "footstep": "black on cyan",
    "forward": "black on green",
    "backward": "bold bright_white on red",
    "home": "black on yellow",
    "world": "black on bright_yellow",
    "pointed": "black on bright_white",
    "offer": "bold bright_white on blue",
    "die": "black on bright_white",
    "night": "on black",
} | {
    # Many 16-colour terminals show bold black as grey.
    role: style.replace("bold black", "black")
    for role, style in _seats(
        "black",
        *(f"bright_{hue}" for hue in ("yellow", "cyan", "magenta", "green", "red", "white")),
    ).items()
}

_LIGHT_16 = (
    _DARK_16
    | {
        "page": "black on bright_white",
        "panel": "black on bright_white",
        "dim": "black",
        "road": "black",
        "accent": "bold blue",
        "mystic": "magenta",
        "good": "blue",
        "bad": "red",
        "button": "bold bright_white on blue",
        "plain": "black on white",
        "pointed": "bright_white on black",
        "die": "bright_white on black",
    }
    # Too few of the 16 can be read on white, so the pawns alone carry the seats' colours.
    | {f"name{seat}": "black" for seat in range(6)}
    | {"pawn5": "bright_white on black"}
)

_NO_COLOUR = (
    dict.fromkeys(_DARK, "none")
    | dict.fromkeys(("arcana", "world", "button", "die"), "reverse")
    | {"accent": "bold", "home": "underline", "pointed": "bold underline reverse"}
    | {"offer": "bold underline reverse"}
    | dict.fromkeys(("footstep", "forward", "backward"), "bold")
    | {f"name{seat}": "bold" for seat in range(6)}
    | {f"pawn{seat}": "bold reverse" for seat in range(6)}
)

PALETTES: dict[str, dict[Depth, Palette]] = {
    "dark": {"true": _DARK, "256": _DARK_256, "16": _DARK_16, "none": _NO_COLOUR},
    "light": {"true": _LIGHT, "256": _LIGHT_256, "16": _LIGHT_16, "none": _NO_COLOUR},
    "contrast": {"true": _CONTRAST, "256": _CONTRAST, "16": _DARK_16, "none": _NO_COLOUR},
}
