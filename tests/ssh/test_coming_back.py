"""What a guest finds on coming back, and what Enter does there."""

import pytest

from engine import Player, Refusal, Setup
from fool_tui.server import commands as lobby
from fool_tui.server.owner.control import Order
from fool_tui.server.owner.orders import obey_while_stopped
from fool_tui.server.people.seats import Claim, Seating
from fool_tui.storage.records import Header
from fool_tui.table import commands as c
from fool_tui.table.updates import Said
from fool_tui.ui.game.screen import GameScreen
from tests.support.lobby import finish
from tests.support.ssh import Served, needs
from tests.support.waiting import PATIENCE, until


async def test_chat_lasts_from_the_invitation_to_the_games_end_and_stays_private(house):
    async def go(name, kind=lobby.Go):
        place = await house.visit(name)
        return await place.do(kind(id))

    await house.log_in("Bob")
    room = await (await house.visit("Ann")).do(lobby.Open())
    await room.do(c.Invite("Bob"))
    await room.do(c.Say("Friday?"))
    id = room.room.id
    await house.restart()
    rooms = house.lobby.rooms
    assert (await rooms.enter(rooms.find(id), house.guest("Dee"), sit=False)).view().chat == ()
    ann, bob = await go("Ann"), await go("Bob")
    await until(lambda: bob.game)
    await bob.game.do(c.Say("xyzzy"))
    await house.restart()
    ann, bob = await go("Ann"), await go("Bob")
    assert ann.view().chat == (Said("Ann", "Friday?"), Said("Bob", "xyzzy"))
    assert (await go("Cy", lobby.Watch)).view().chat == ()
    assert b"xyzzy" not in house.hosted.path.read_bytes()
    await finish(ann, bob)
    await house.result_of(ann)
    await house.restart()
    assert house.lobby.store.chat(id) == []


@needs("ssh")
def test_in_prose_enter_goes_to_the_one_game_that_waits_and_tells_what_was_missed(tmp_path):
    def visit(name, typed):
        return served.word(name, "plain", "-tt", key=name, typed=f"{typed}quit\nquit\n").stdout

    with Served(tmp_path, "--open") as served:
        served.word("Ann", "whoami", key="Ann")
        served.word("Bob", "plain", key="Bob", typed="invite Ann\n")
        with served.client("Ann", "-t", key="Ann") as ann:
            ann.to_the_table().wait_for("roll two dice")
        served.word("Bob", "plain", key="Bob", typed="1\nsay Your move\nquit\n")
        served.process.terminate()
        served.process.wait(PATIENCE)
        served.kill()
        served.start()
        told = visit("Ann", "\n")
    assert "Enter goes to the game that waits for you." in told
    assert "Your move" in told


@pytest.mark.parametrize("busy", [False, True])
async def test_an_invitation_takes_the_cursor_unless_the_guest_is_busy(house, busy):
    app, bob = house.app(await house.log_in("Ann")), await house.visit("Bob")
    async with app.run_test() as pilot:
        await pilot.press(*(["down", "up"] if busy else []))
        await bob.do(lobby.InviteToClassic("Ann"))
        (notice,) = await until(lambda: list(app._notifications))
        assert ("on its row" if busy else "Press Enter to accept") in notice.message
        await pilot.press("enter")
        await until(lambda: isinstance(app.screen, GameScreen))
        assert house.hosted.against_bots == busy
        assert busy or notice not in app._notifications


async def test_a_game_against_bots_is_thrown_away_with_no_trace(house):
    ann = await house.visit("Ann")
    await (await ann.do(lobby.Quick())).close()
    app = house.app(ann.guest)
    async with app.run_test() as pilot:
        await pilot.press("x", "y")
        await until(lambda: not house.folder.games_in_play())
    assert list(house.folder.games.glob("*.fool")) == []
    assert (await ann.do(lobby.ListGames())).json() == {"games": []}
    assert ann.view().finished == []


async def test_a_game_against_bots_is_left_with_no_warning_and_then_not_listed(house):
    app, bob = house.app(await house.log_in("Ann")), await house.visit("Bob")
    async with app.run_test() as pilot:
        await pilot.press("b")
        await until(lambda: isinstance(app.screen, GameScreen))
        assert [row.players for row in bob.view().tables] == [("Ann", "Page")]
        await pilot.press("escape")
        await until(lambda: not house.hosted.table.places)
        assert bob.view().tables == []


async def test_no_other_game_can_be_thrown_away(house):
    ann, bob = await house.visit("Ann"), await house.visit("Bob")
    await house.game(ann.guest, bob.guest)
    await ann.do(lobby.PlayDaily())
    await bob.do(lobby.Quick())
    for game in house.lobby.games:
        with pytest.raises(Refusal, match="only your own game against bots"):
            await ann.do(lobby.Discard(game.id))


@pytest.mark.parametrize("has_new_key", [False, True])
async def test_a_reset_takes_a_seat_of_1_0_from_a_key_that_never_came_back(house, has_new_key):
    claims = {0: Claim("aaaa-aaaa", ["SHA256:lost ann"]), 1: Claim("bbbb-bbbb", ["SHA256:b ann"])}
    header = Header(Setup([Player("Ann"), Player("Ann 2")]))
    house.lobby.games.host(await house.lobby.games.create(header, Seating(claims)))
    if has_new_key:
        await house.log_in("Ann", "SHA256:new")
    await house.lobby.close()
    reply = await obey_while_stopped(house.folder, Order("reset", "ann"))
    house.open()
    finder = await house.visit("Ann", "SHA256:lost")
    assert finder.view().mine == []
    with pytest.raises(Refusal, match="no seat is kept"):
        await finder.do(lobby.TakeSeat("aaaa-aaaa"))
    ann = await house.visit("Ann", "SHA256:new")
    await ann.do(lobby.UseCode(reply.lines[-1].split()[-1]))
    assert house.view(ann.guest).seats == {0}
    assert house.view(await house.log_in("Ann", "SHA256:b")).seats == {1}
