"""What a peer can do beyond release 1.0. It says so in `hello`, under a key that 1.0 ignores."""

from collections.abc import Container

from engine import HouseRules
from fool_tui.lan.errors import LanError
from fool_tui.storage.frames import Record

FREE_WILL = "free will"
FEATURES = (FREE_WILL,)


def read_features(message: Record) -> tuple[str, ...]:
    """Those of our features that the other peer has too."""
    listed = message.get("can")
    return tuple(each for each in FEATURES if isinstance(listed, list) and each in listed)


def check_rules(rules: HouseRules, features: Container[str], who: str = "you") -> None:
    """Raise LanError if a peer with these features can't play by these rules."""
    if rules.move != HouseRules().move and FREE_WILL not in features:
        raise LanError(
            f"a game of Free will needs a newer release; {who} must upgrade Fool's Journey"
        )
