"""Import this before `textual.app`, which would otherwise load the command palette at the start.

With the widgets that it brings, that is a tenth of the time to the first frame. Textual's app needs
the palette's classes only to open palettes of its own, and we open ours.
"""

import sys
from importlib import import_module
from types import ModuleType

_PALETTE = "textual.command"
_NAMES = (
    "CommandListItem",
    "CommandPalette",
    "DiscoveryHit",
    "Hit",
    "Hits",
    "Provider",
    "SimpleProvider",
)

if _PALETTE not in sys.modules:
    sys.modules[_PALETTE] = placeholder = ModuleType(_PALETTE)
    vars(placeholder).update(dict.fromkeys(_NAMES, object))
    try:
        import_module("textual.app")
    finally:
        del sys.modules[_PALETTE]
