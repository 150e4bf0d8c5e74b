"""Whether the line to a distant terminal has room for another frame.

SSH and TCP take in megabytes before they push back, and a key's answer would queue behind all of
it. So we ask the terminal where its cursor is: the reply comes once all before it has been shown.
"""

import time
from collections import deque

PROBE = "\x1b[6n"
PROBE_EVERY = 400  # bytes, or what the line was last seen to carry in half of SLACK
MOST_UNPROBED = 8000
SLACK = 0.1  # seconds of queue that we put up with
GIVE_UP = 10  # seconds, after which a reply counts as lost


class FlowControl:
    def __init__(self) -> None:
        self._asked: deque[tuple[float, int]] = deque()  # when, and behind how large a frame
        self._answers = False  # a terminal that never does is asked only once
        self._round_trip = float(GIVE_UP)  # the shortest so far, which had no queue in it
        self._unprobed, self._every = PROBE_EVERY, float(PROBE_EVERY)

    @property
    def owes_reply(self) -> bool:
        return self._answers and bool(self._asked)

    @property
    def clear(self) -> bool:
        if not self.owes_reply:
            return True
        waited = time.monotonic() - self._asked[0][0]
        if waited > GIVE_UP:
            self.give_up()
        return waited > GIVE_UP or waited < self._round_trip + SLACK

    def probe(self, sent: int = 0) -> str:
        """Count bytes as sent, and return the probe to follow them if one is due."""
        self._unprobed += sent
        if self._unprobed < self._every or (self._asked and not self._answers):
            return ""
        self._unprobed = 0
        self._asked.append((time.monotonic(), sent))
        return PROBE

    def replied(self) -> None:
        self._answers = True
        if self._asked:
            asked, sent = self._asked.popleft()
            took = time.monotonic() - asked
            self._round_trip = min(self._round_trip, took)
            # Each reply is work for a server, so a quick line is asked less often.
            carried = sent * SLACK / 2 / max(took - self._round_trip, 0.001)
            self._every = min(max(carried, PROBE_EVERY), MOST_UNPROBED)

    def give_up(self) -> None:
        self._answers = False
        self._asked.clear()
