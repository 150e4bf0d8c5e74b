"""The styles by role for each theme and colour depth, from `palettes.toml`."""

from pathlib import Path
from typing import Any, Literal

import tomli

Depth = Literal["true", "256", "16", "none"]

_FILE = tomli.loads(Path(__file__).with_suffix(".toml").read_text(encoding="ascii"))


def palette(theme: str, depth: Depth) -> dict[str, str]:
    own = _FILE["palettes"][_FILE["themes"][theme][depth]]
    roles: dict[str, Any] = _FILE["palettes"].get(own.get("like"), {}) | own
    roles.pop("like", None)
    name, pawn = roles.pop("name"), roles.pop("pawn")
    for seat, colour in enumerate(roles.pop("seats")):
        roles.setdefault(f"name{seat}", name.format(colour))
        roles.setdefault(f"pawn{seat}", pawn.format(colour))
    return roles
