"""`python -m tests.support.crashing FOLDER`: a server that is killed at each step in turn.

In FOLDER/N a lobby takes in two names and plays one short rated game. It is sent SIGKILL at its
Nth step: just before or after a sync, a rename, a deletion or a commit, or inside a transaction.
A second lobby then opens the folder and finishes the evening. Each writes what its guests were
shown to a file, one line at a time. The last run is the first that has no Nth step.
"""

import asyncio
import itertools
import os
import signal
import sys
import traceback
from pathlib import Path

from fool_tui.server.people.seats import Claim, Seating
from fool_tui.server.store.database import Database
from fool_tui.storage.records import Header
from tests.support.games import setup_of
from tests.support.lobby import House, move
from tests.support.waiting import until

# Twelve events long, since each more is the same two steps again and costs four more servers.
GAME = Header(setup_of(Ann=86, Bob=86, rules={"move": "either", "ending": "stop"}), seed=7)


async def evening(show):
    house = House()
    lobby, guests = house.lobby, []
    for name in "Ann", "Bob":
        guests.append(guest := await house.log_in(name))
        show(f"account {name} {guest.account.id}")
    if not any(house.folder.games.glob("*.fool")):
        claims = {seat: Claim.of(guest) for seat, guest in enumerate(guests)}
        lobby.games.host(await lobby.games.create(GAME, Seating(claims)))
    for game in list(lobby.games):
        show(f"events {game.table.history.count}")
        places, going_on = [game.place_for(guest) for guest in guests], True
        while going_on:
            going_on = await move(*places)
            show(f"events {game.table.history.count}")
    await until(lambda: not any(map(Path.exists, house.folder.games_in_play())))
    await house.close()


def die_at(last):
    steps = itertools.count()

    def step():
        if next(steps) == last:
            os.kill(os.getpid(), signal.SIGKILL)

    def between_steps(work):
        def stepping(*args, **options):
            step()
            result = work(*args, **options)
            step()
            return result

        return stepping

    for name in "fsync", "replace", "link", "unlink":
        setattr(os, name, between_steps(getattr(os, name)))
    transact = between_steps(Database._transact)
    Database._transact = lambda self, work: transact(self, between_steps(work))


def in_a_child(home, record, last=None):
    """The exit status, which is negative after a signal."""
    if child := os.fork():
        return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    try:
        os.environ["FOOL_HOME"] = str(home)
        with open(home / record, "w", buffering=1) as shown:
            die_at(last)
            asyncio.run(evening(lambda line: print(line, file=shown)))
        os._exit(0)
    except BaseException:
        traceback.print_exc()
        os._exit(1)


def main(folder):
    for last in itertools.count():
        (home := folder / str(last)).mkdir()
        status = in_a_child(home, "before", last)
        assert status in (0, -signal.SIGKILL), home
        assert in_a_child(home, "after") == 0, home
        if status == 0:
            return


if __name__ == "__main__":
    main(Path(sys.argv[1]))
