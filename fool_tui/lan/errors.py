"""What goes wrong between peers."""

from engine import FoolError


class LanError(FoolError):
    """A game that can't be opened, reached or joined."""


class NoSeat(LanError):
    """The game can only be watched."""


class Breach(LanError):
    """Bytes, a message or an entry that no honest peer sends."""


class OtherVersion(Breach):
    """One of the two programs must be upgraded."""
