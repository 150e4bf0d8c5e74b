"""Browsers at a server's table, beside its other guests."""

import pytest

from engine import Refusal
from fool_tui.lan.addresses import Address
from fool_tui.server import commands as lobby
from fool_tui.server.owner.control import Order
from fool_tui.server.owner.orders import Owner
from fool_tui.server.store.sanctions import BANNED
from fool_tui.table import commands as c
from fool_tui.web.guests import BrowserGuests
from fool_tui.web.session import WRONG_LINK
from fool_tui.web.site import Site
from tests.support.lan_tables import answer
from tests.support.lobby import FREE_WILL, House, heard, texts
from tests.support.places import arrange
from tests.support.waiting import until
from tests.web.conftest import play_out


class WebHouse(House):
    address = Address("127.0.0.1", 0)

    async def serve(self):
        self.site = Site(BrowserGuests(self.lobby), None, 100)
        await self.site.open(self.address)
        self.address, self.lobby.presence.links = self.site.address, self.site.links

    async def restart(self):
        await self.site.close()
        await super().restart()
        await self.serve()

    async def table(self, **terms):
        room = await (await self.visit("Ann")).do(lobby.Open())
        await arrange(room, board="quick", **terms)
        return room, (await room.do(c.Share())).link

    async def back(self, name="Ann"):
        guest = await self.visit(name)
        return await guest.do(lobby.Go(guest.view().mine[0].id))


@pytest.fixture
async def web():
    await (made := WebHouse()).serve()
    yield made
    await made.site.close()
    await made.close()


async def started(room):
    await room.do(c.Start())
    return await until(lambda: room.game)


async def test_a_server_without_the_page_says_how_to_get_it(house):
    (room,) = await house.gather(house.guest("Ann"))
    with pytest.raises(Refusal, match="--web"):
        await room.do(c.Share())


async def test_a_friend_who_never_logged_in_plays_a_private_series_over_restarts(
    web, phone, tireless
):
    room, link = await web.table(private=True, rules=FREE_WILL)
    await room.close()
    await web.restart()
    told = heard((await web.visit("Ann")).guest)
    bob = await phone(link, "Bob")
    assert texts(told) == ["Bob has come to your table by its link."]
    await web.restart()
    ann = await started(await web.back())
    assert (ann.view().names, web.hosted.seating.rated) == (("Ann", "Bob"), False)
    await bob.connect(name=None)
    await play_out(ann, [bob], answer)
    await web.result_of(ann)
    await web.restart()
    await (await web.visit("Ann")).do(lobby.OfferRematch())
    await bob.connect(name=None)
    assert (bob.can("rematch"), len(web.lobby.games)) == (True, 0)
    await bob.send(do="rematch")
    await bob.until(lambda: bob.game and bob.can("answer"))
    assert (web.hosted.seating.private, web.hosted.table.history.setup.names) == (
        True,
        ("Bob", "Ann"),
    )


async def test_a_browser_has_no_lobby_and_takes_nobodys_name(web, phone):
    room, link = await web.table()
    cy = await web.visit("Cy")
    await phone(link, "Bob")
    impostor = await phone(link, "Cy")
    assert [player.name for player in room.view().roster.seated] == ["Ann", "Bob", "Cy 2"]
    assert [name for name, _ in cy.view().people] == ["Cy", "Ann"]
    with pytest.raises(Refusal, match="nobody is named Bob"):
        await cy.do(lobby.InviteToClassic("Bob"))
    await cy.do(c.Say("only in the lobby"))
    await impostor.send(do="quick")
    await impostor.next("error")
    assert "only in the lobby" not in str(impostor.heard)


async def test_a_new_link_in_mid_game_outlasts_a_restart(web, phone):
    room, link = await web.table()
    bob = await phone(link, "Bob")
    ann = await started(room)
    assert "Bob is back." not in texts(heard(ann))
    sue = await phone(link, "Sue")
    new = (await ann.do(c.Share("new"))).link
    await sue.next("closed")
    await web.restart()
    assert (await phone(link, "Sue")).heard == [{"closed": WRONG_LINK}]
    assert (await phone(new, "Sue")).game
    assert (await bob.connect()).can("resign")


async def test_watchers_keep_no_browser_from_its_seat(web, phone, monkeypatch):
    monkeypatch.setattr("fool_tui.web.session.MAX_BROWSERS", 2)
    room, link = await web.table()
    bob = await phone(link, "Bob")
    ann = await started(room)
    await bob.drop()
    await until(lambda: ann.view().absent and len(web.lobby.guests) == 1)
    *watchers, last = [await phone(link, name) for name in ("Sue", "Tom", "Una")]
    assert all(each.game for each in watchers)
    assert "limit of 2 browsers" in last.heard[0]["closed"]
    assert (await bob.connect()).can("resign")
    assert (await last.connect(secret=bob.secret)).can("resign")
    another = await (await phone(link)).connect(secret=bob.secret)
    assert "limit of 2 browsers" in another.heard[-1]["closed"]


async def test_a_mute_and_a_ban_hold_for_one_browser_and_not_for_its_link(web, phone):
    room, link = await web.table()
    bob, cy = await phone(link, "Bob"), await phone(link, "Cy")
    await Owner(web.lobby).obey(Order("mute", "Bob"))
    for command in {"do": "say", "text": "hi"}, {"do": "name", "name": "Hear me"}:
        await bob.send(**command)
        assert "muted" in await bob.next("error")
    await started(room)
    await Owner(web.lobby).obey(Order("ban", "Bob"))
    assert "banned" in await bob.next("closed")
    await web.restart()
    assert (await bob.connect(name="Robert")).heard[-1] == {"closed": BANNED}
    await cy.connect()
    await cy.send(do="say", text="still here")
    assert await cy.next("chat") == "still here"
