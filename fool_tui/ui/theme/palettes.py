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
    "plain": "#b3a8d2 on #372d58",
    "help": "#c9f5d6 on #1f5245",
    "harm": "#ffdada on #6b2238",
    "twist": "#eadcff on #5b3aa8",
    "death": "bold #ffffff on #d4112f",
    "home": "#ffe6a6 on #57421c",
    "world": "bold #fff3cf on #8a6210",
    "pointed": "bold #151022 on #ffffff",
    "offer": "bold #04261f on #6ff5d2",
    "die": "#1c1430 on #f5eedc",
    "night": "#d5cdea on #0c0918",
} | _seats("#151022", "#ffb454", "#5fd7ff", "#ff87b7", "#9be564", "#c7b3ff", "#f4f1e8")

# The nearest of the 256 colours to a dark violet is navy or black, so these are picked.
_DARK_256 = _DARK | {
    "page": "#e4e4e4 on #121212",
    "panel": "#e4e4e4 on #262626",
    "plain": "#b2b2b2 on #303030",
    "help": "#d7ffd7 on #005f00",
    "harm": "#ffd7d7 on #870000",
    "twist": "#ffd7ff on #5f0087",
    "home": "#ffffaf on #5f5f00",
    "world": "bold #ffffff on #875f00",
    "night": "#d5cdea on #080808",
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
    "plain": "#5a4f6d on #e9dec3",
    "help": "#0d4020 on #a9dcb0",
    "harm": "#661020 on #f5b0b0",
    "twist": "#3d1a80 on #d3bff7",
    "death": "bold #ffffff on #000000",
    "home": "#4a3000 on #f7dc8e",
    "world": "bold #241703 on #eeb32a",
    "pointed": "bold #ffffff on #2b2140",
    "offer": "bold #ffffff on #00695c",
    "die": "#fffaf0 on #3b2d5c",
    "night": "#d5cdea on #191230",
} | _seats("#ffffff", "#9c4700", "#005f9e", "#b01868", "#2b6a0e", "#5f3dc4", "#3a3a3a")

_LIGHT_256 = (
    _LIGHT
    | {
        "page": "#262626 on #ffffff",
        "panel": "#262626 on #eeeeee",
        "dim": "#585858",
        "mystic": "#5f00af",
        "plain": "#444444 on #e4e4e4",
        "die": "#ffffff on #444444",
        "night": "#d5cdea on #121212",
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
    "help": "bold #ffffff on #005f00",
    "harm": "bold #ffffff on #5f0000",
    "twist": "bold #ffffff on #5f00af",
    "death": "bold underline #ffffff on #af0000",
    "world": "bold #ffff00 on #303030",
    "pointed": "bold underline #000000 on #ffffff",
    "offer": "bold #000000 on #afffd7",
    "die": "#000000 on #ffffff",
    "night": "#d5cdea on #000000",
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
    "help": "bold bright_green",
    "harm": "bold bright_red",
    "twist": "bold bright_magenta",
    "death": "bold bright_white on red",
    "world": "bold bright_yellow",
    "pointed": "black on bright_white",
    "offer": "bold bright_white on blue",
    "die": "black on bright_white",
    "night": "white on black",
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
        "help": "bold blue",
        "harm": "bold red",
        "twist": "bold magenta",
        "world": "bold blue",
        "pointed": "bright_white on black",
        "die": "bright_white on black",
    }
    # Too few of the 16 can be read on white, so the pawns alone carry the seats' colours.
    | {f"name{seat}": "black" for seat in range(6)}
    | {"pawn5": "bright_white on black"}
)

_NO_COLOUR = (
    dict.fromkeys(_DARK, "none")
    | dict.fromkeys(("button", "die"), "reverse")
    | dict.fromkeys(("accent", "help", "harm", "twist", "world"), "bold")
    | dict.fromkeys(("pointed", "offer"), "bold underline reverse")
    | {"death": "bold underline"}
    | {f"name{seat}": "bold" for seat in range(6)}
    | {f"pawn{seat}": "bold reverse" for seat in range(6)}
)

PALETTES: dict[str, dict[Depth, Palette]] = {
    "dark": {"true": _DARK, "256": _DARK_256, "16": _DARK_16, "none": _NO_COLOUR},
    "light": {"true": _LIGHT, "256": _LIGHT_256, "16": _LIGHT_16, "none": _NO_COLOUR},
    "contrast": {"true": _CONTRAST, "256": _CONTRAST, "16": _DARK_16, "none": _NO_COLOUR},
}
