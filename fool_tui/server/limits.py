"""How much the server takes on, and how fast."""

import asyncio
import ipaddress
import time
from typing import NamedTuple

MAX_COLUMNS, MAX_LINES = 400, 120
BROWSERS_PER_CONNECTION = 8  # a browser guest costs a small part of what an SSH guest does
MAX_TRIES = 6  # passwords on one connection
MAX_KEYS_OFFERED = 32
MAX_SEATS = 20  # unfinished games for one guest
MAX_INVITATIONS = 10  # that one person has sent, or has to answer
INVITING_RATE = (20, 1 / 60)  # invitations at once, and a second
MAX_SCREENS = 20  # open on top of one another
LINE_RATE = (1000, 200)  # lines of prose or JSON that are read at once, and a second
MAX_BACKLOG = 2**20  # bytes of them that a guest may leave unread
DAY = 86_400
CODE_SECONDS = 15 * 60  # the life of a one-time code
RATED_PATIENCE = 3 * DAY  # how long a rated game waits for someone who is away
ABANDONED_SECONDS = 30 * DAY  # with no move and no player's login, a game is abandoned
UNPLAYED_SECONDS = 3600  # the same for a game against bots in which nobody has thrown
INVITATION_SECONDS = 14 * DAY
WARNING_SECONDS = 60  # before a bot takes the seat of someone who is logged in


class Limits(NamedTuple):
    """The ones that `fool serve` has flags for. Times are in seconds."""

    max_connections: int = 256
    max_tables: int = 200
    max_games: int = 500
    idle_timeout: int = 7200
    login_timeout: int = 60
    max_accounts: int = 50_000
    max_new_accounts: int = 128


class Throttle:
    """Slows wrong guesses. All the connections from one address share the wait."""

    FIRST_WAIT, LONGEST_WAIT, FORGIVEN_AFTER = 0.5, 8.0, 600
    MOST_ADDRESSES = 10_000

    def __init__(self) -> None:
        self._penalties: dict[str, tuple[float, float]] = {}  # the last wait, and when it ends

    async def turn(self, address: str) -> None:
        """Wait until the address may guess. Right guesses wait too, so timing reveals nothing."""
        while (wait := self._penalties.get(network_of(address), (0, 0))[1] - time.monotonic()) > 0:
            await asyncio.sleep(wait)

    def wrong(self, address: str) -> float:
        """Count a wrong guess, and say how long the next must wait."""
        now, (wait, end) = time.monotonic(), self._penalties.pop(network_of(address), (0, 0))
        wait = 0 if now - end > self.FORGIVEN_AFTER else wait
        wait = min(max(2 * wait, self.FIRST_WAIT), self.LONGEST_WAIT)
        self._penalties[network_of(address)] = (wait, now + wait)
        if len(self._penalties) > self.MOST_ADDRESSES:
            del self._penalties[next(iter(self._penalties))]
        return wait

    def forgive(self, address: str) -> None:
        self._penalties.pop(network_of(address), None)


def show_day(seconds: float) -> str:
    return time.strftime("%Y-%m-%d", time.localtime(seconds))


def network_of(address: str) -> str:
    """What counts as one address: with IPv6, a household has a whole /64 to choose from."""
    if ":" not in address:
        return address
    return str(ipaddress.ip_network((address.partition("%")[0], 64), strict=False))
