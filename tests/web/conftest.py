import contextlib
import socket

import pytest

from tests.support.phones import Phone
from tests.support.waiting import as_long_as


@pytest.fixture
def tireless(monkeypatch):
    """For phones that ask after a whole game as fast as they can."""
    monkeypatch.setattr("fool_tui.web.session.MESSAGE_RATE", (10**6, 50))


@pytest.fixture
def free_port():
    """Each stays bound, so that a server may listen there but no other test is given it."""
    with contextlib.ExitStack() as stack:

        def reserve():
            held = stack.enter_context(socket.socket())
            held.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            held.bind(("127.0.0.1", 0))
            return held.getsockname()[1]

        yield reserve


@pytest.fixture
async def phone():
    made = []

    async def connect(link, name=None, **options):
        made.append(Phone(link, name, **options))
        return await made[-1].connect()

    yield connect
    for each in made:
        await each.drop()


async def move(table, phones):
    """Let whichever phone is asked answer. `table` is any place at the same game."""
    for each in phones:
        await each.settle()
        # A phone's view still has the question while its answer is being saved.
        if each.is_asked and each.game["next_event"] == table.view().next_event:
            await each.answer()
            await each.settle()
            return


async def play_out(table, phones, at_keyboard=None):
    for _ in as_long_as(lambda: not table.view().over):
        if at_keyboard and table.view().question:
            await at_keyboard(table)
        await move(table, phones)
    for each in phones:
        await each.until(lambda each=each: each.can("rematch"))
