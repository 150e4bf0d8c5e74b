"""What a peer can do beyond release 1.0. It says so in its handshake, in a key that 1.0 ignores."""

from collections.abc import Container

from engine import HouseRules
from fool_tui.lan.errors import LanError
from fool_tui.storage.frames import Record
from fool_tui.storage.records import Series

FREE_WILL = "free will"
GAME_NIGHT = "game night"  # the clock, going on, resigning and rematches
FEATURES = (FREE_WILL, GAME_NIGHT)


def read_features(message: Record) -> tuple[str, ...]:
    """Those of our features that the other peer has too."""
    listed = message.get("can")
    return tuple(each for each in FEATURES if isinstance(listed, list) and each in listed)


def check_game(
    features: Container[str],
    rules: HouseRules,
    clock: int | None,
    series: Series | None,
    who: str = "you",
) -> None:
    """Raise LanError if a peer with these features can't take part in such a game."""
    for what, is_used, feature in (
        ("a game of Free will", rules.move != HouseRules().move, FREE_WILL),
        ("a game with a clock", clock, GAME_NIGHT),
        ("a rematch", series, GAME_NIGHT),
    ):
        if is_used and feature not in features:
            raise LanError(f"{what} needs a newer release; {who} must upgrade Fool's Journey")


def turned_off(name: str) -> str:
    return f"{name} has release 1.0, so this game has no clock, skipping, resigning or rematch."
