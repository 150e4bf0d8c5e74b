"""The code that lets people into a game."""

import re
import secrets
import unicodedata

from engine import SetupError
from engine.text import clean_text

MAX_CODE = 100
_LENGTH = 3
# No two sound alike, and each is spelt as it is said.
_WORDS = """
    acorn amber anchor apple arrow badger bamboo banjo basket beacon blanket bottle bridge bucket
    button cabin cactus camel candle canyon carpet castle cherry circus cloud cobra comet copper
    cricket crown crystal dagger daisy dolphin donkey dragon eagle elbow ember engine falcon
    feather fiddle forest fossil fountain garden garlic ginger goblet guitar hammer helmet honey
    horizon igloo island ivory jacket jungle kettle kitten ladder lantern lemon lizard lobster
    magnet mango marble meadow mirror monkey moon mountain napkin needle ocean olive onion orange
    otter oyster paddle panda parrot peanut pencil pepper piano pirate planet pocket pony pumpkin
    puzzle rabbit rainbow raven ribbon river robot rocket ruby salmon shadow silver spider spoon
    sugar summer temple thunder tiger tomato tower trumpet tulip turtle umbrella valley velvet
    violin wagon walnut window wizard zebra
"""
WORDS = _WORDS.split()


def new_join_code() -> str:
    return "-".join(secrets.choice(WORDS) for _ in range(_LENGTH))


def clean_code(code: str) -> str:
    code = clean_text(code, "a game's code", MAX_CODE)
    if not bare_code(code):
        raise SetupError("a game's code needs a letter or a digit, such as moon-tower-tiger")
    return code


def bare_code(code: str) -> bytes:
    """A code as it is heard: letter case, spaces and hyphens don't count."""
    folded = unicodedata.normalize("NFKC", code).casefold()
    return re.sub(r"[\s_.,\u2010-\u2015-]", "", folded).encode(errors="replace")
