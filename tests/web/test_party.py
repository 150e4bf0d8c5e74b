"""A party, over real sockets: seats, the link, rematches, and what a page may not do."""

import asyncio
import json
import stat
from dataclasses import replace

import aiohttp
import pytest

from engine import HouseRules
from fool_tui.lan.addresses import Address
from fool_tui.resuming import resume_game
from fool_tui.storage.boards import find_board
from fool_tui.storage.errors import FileError
from fool_tui.storage.game_file import GameFile
from fool_tui.storage.home import party_path
from fool_tui.table import commands as c
from fool_tui.table.roster import Roster
from fool_tui.table.updates import Notice
from fool_tui.ui.app import screen_for
from fool_tui.web import session
from fool_tui.web.party import Party
from tests.support import app as apps
from tests.support.lan_tables import answer
from tests.support.phones import Phone
from tests.support.waiting import soon, until
from tests.web.conftest import move, play_out

QUICK = Roster(board=find_board("quick"), rules=HouseRules(ending="stop", move="either"))


@pytest.fixture
async def party():
    opened = []

    async def open_(roster=QUICK, **options):
        opened.append(await Party.open("Host", roster, Address("127.0.0.1", 0), **options))
        return opened[-1], opened[-1].view().links[0]

    open_.keep = opened.append
    yield open_
    for place in opened:
        await (place.game or place).close()


async def begin(room, *phones):
    await room.do(c.Start())
    room.game.start()
    for each in phones:
        await each.until(lambda each=each: each.game)
    return room.game


async def test_phones_a_keyboard_and_a_bot_play_a_series_that_no_sleeping_phone_holds_up(
    party, phone, tireless
):
    room, link = await party(QUICK.with_newcomer(0, "Kay").with_bot(5, "casual"))
    ann, bob = await phone(link, "Ann"), await phone(link, "ann")
    table = await begin(room, ann, bob)
    assert (table.view().names, table.seats) == (("Kay", "Ann", "ann 2", "Page"), {0})
    for each in ann, bob:
        await each.settle()
        assert "is back" not in str(each.heard)
    await play_out(table, [ann, bob], answer)
    await bob.drop()
    await ann.send(do="rematch")
    await until(lambda: table.view().is_followed)
    party.keep(again := await table.do(c.Rematch()))
    await table.close()
    again.start()
    assert (again.view().names, again.seats) == (("Ann", "ann 2", "Page", "Kay"), {3})
    await bob.connect()
    await play_out(again, [ann, bob], answer)
    assert sum(again.view().recording.score.values()) == 2
    await ann.send(do="keep")
    assert "ann 2" in await ann.next("page")


async def test_a_seat_outlasts_a_locked_phone_and_the_hosts_restart(party, phone, tireless):
    room, link = await party()
    ann, bob = await phone(link, "Ann"), await phone(link, "Bob")
    await ann.drop()
    await until(lambda: len(room.room.members) == 2)
    table = await begin(room, bob)
    assert table.view().absent == {0}
    path, id = table.view().path, table.view().recording.header.id
    assert stat.S_IMODE(party_path(id).stat().st_mode) == 0o600
    assert ann.secret not in party_path(id).read_text()
    await table.close()
    party.keep(table := await resume_game(GameFile.open(path)))
    table.start()
    assert table.view().links == (link,)
    await ann.connect(name=None)
    await bob.connect(name=None)
    await play_out(table, [ann, bob])
    await table.close()
    assert not party_path(id).exists()


async def test_a_newer_releases_party_is_refused_and_not_called_damaged(party, phone):
    room, link = await party(QUICK.with_newcomer(0, "Kay"))
    table = await begin(room, await phone(link, "Ann"))
    path, id = table.view().path, table.view().recording.header.id
    await table.close()
    party_path(id).write_text('{"version": 2}')
    with pytest.raises(FileError, match="format 2, newer"):
        await resume_game(GameFile.open(path))


async def test_a_double_tap_and_two_tabs_make_one_event(party, phone):
    room, link = await party(replace(QUICK, rules=HouseRules(), seed=3))
    ann, bob = await phone(link, "Ann"), await phone(link, "Bob")
    table = await begin(room, ann, bob)
    tab = await phone(link)
    tab.secret = ann.secret
    await tab.connect()
    for each in ann, ann, tab:
        await each.send(do="answer", event=1)
        await each.settle()
    assert (table.view().history.count, [m for m in ann.heard if "error" in m]) == (1, [])


async def test_the_host_gives_a_seat_to_a_new_phone_or_to_a_bot(party, phone):
    room, link = await party()
    ann, bob = await phone(link, "Ann"), await phone(link, "Bob")
    table = await begin(room, ann, bob)
    late = await phone(link, "Sue")
    assert (late.can("resign"), table.view().watchers) == (False, ("Sue",))
    await table.do(c.Free("ann"))
    assert await ann.next("closed") == "the host has freed your seat"
    new = await phone(link, "Ann")
    await move(table, [new])
    assert table.view().history.count == 1
    await new.drop()
    await until(lambda: table.view().absent)
    await table.do(c.HandOver("Ann"))
    assert table.view().recording.standing_in == {0}


async def test_a_new_link_shuts_out_the_old_one_but_not_those_with_seats(party, phone):
    room, link = await party(Roster((None, None)))
    ann, bob, sue = [await phone(link, name) for name in ("Ann", "Bob", "Sue")]
    table = await begin(room, ann, bob, sue)
    new = (await table.do(c.Share("new"))).link
    assert await sue.next("closed") == session.WRONG_LINK
    assert (await phone(link, "Eve")).heard == [{"closed": session.WRONG_LINK}]
    assert (await ann.connect()).can("answer")
    assert (await phone(new)).heard == [{"join": True}]


async def test_a_page_can_do_nothing_but_play_its_own_seat(party, phone, tmp_path):
    room, link = await party()
    ann, bob = await phone(link, "Ann"), await phone(link, "Bob")
    for command in {"do": "start"}, {"do": "set", "setting": "clock=1"}, {"do": "share"}:
        await ann.send(**command)
        await ann.next("error")
    table = await begin(room, ann, bob)
    for command in (
        {"do": "save", "file": str(tmp_path / "copy.fool")},
        {"do": "answer", "event": 1},
        {"do": "resign", "player": "Ann"},
        {"do": "free", "player": "Ann"},
        {"do": "keep"},
        {"do": "say", "text": 7},
        {"link": ann.token, "secret": ann.secret},
    ):
        await bob.send(**command)
        await bob.next("error")
    assert table.view().recording.records == table.view().recording.records[:1]
    assert str(table.view().path.parent) not in json.dumps([bob.game, bob.heard])


@pytest.mark.parametrize(
    ("message", "reason"),
    [
        ("[" * 3000, "must be a JSON object"),
        ("x" * 5000, "at most 4,096 bytes"),
        ("[]", "a command is a JSON object"),
        ('{"link": "x", "secret": "short"}', "'secret'"),
        ('{"do": "answer"}', "join the table first"),
        (json.dumps({"link": "x", "secret": "s" * 22, "name": "\x1b[2J"}), "control"),
    ],
    ids=["deep", "long", "list", "secret", "early", "name"],
)
async def test_a_bad_message_is_refused_with_its_cause(party, phone, message, reason):
    _, link = await party()
    stranger = await phone(link)
    await stranger.socket.send_str(message)
    assert reason in await stranger.next("error")


async def test_one_phones_tabs_are_limited_and_keep_no_other_from_its_seat(
    party, phone, monkeypatch
):
    monkeypatch.setattr(session, "MAX_BROWSERS", 2)
    room, link = await party()
    ann, bob = await phone(link, "Ann"), await phone(link, "Bob")
    await begin(room, ann, bob)
    tab, another = await phone(link), await phone(link)
    assert (await tab.connect(secret=ann.secret)).can("resign")
    assert "limit of 2 browsers" in (await another.connect(secret=ann.secret)).heard[-1]["closed"]
    assert (await bob.connect()).can("resign")


async def test_a_flood_is_told_its_limit_and_cut_off(party, phone):
    _, link = await party()
    pest = await phone(link, "Pest")
    for _ in range(2 * session.MESSAGE_RATE[0]):
        await pest.send(do="ping")
    assert "50 messages a second" in await pest.next("error")
    assert (await soon(pest.socket.receive())).type is aiohttp.WSMsgType.CLOSE


async def test_a_page_that_never_reads_is_dropped_and_holds_up_nobody(party, phone):
    room, link = await party()
    ann, bob = await phone(link, "Ann"), await phone(link, "Bob")
    table = await begin(room, ann, bob)
    await phone(link, "Deaf")
    while table.view().watchers:
        (deaf,) = [
            place for place in table.table.places if not place.claimed and place is not table
        ]
        for _ in range(50):
            deaf.publish(Notice("x" * 10_000))
        await asyncio.sleep(0)
    await move(table, [ann])
    assert table.view().history.count == 1


@pytest.mark.parametrize(
    ("public_url", "origin", "has_chat"),
    [
        (None, None, True),
        ("https://example.org/fool/", "https://example.org", True),
        ("http://example.org/", "http://example.org", False),
    ],
)
async def test_only_a_line_that_cannot_be_overheard_carries_chat(
    party, phone, public_url, origin, has_chat
):
    room, link = await party(public_url=public_url)
    assert link.startswith(public_url or "http://127.0.0.1:")
    direct = f"http://{room.room.party.site.address}/fool/#{link.partition('#')[2]}"
    await room.do(c.Say("before"))
    ann = await phone(direct, "Ann", origin=origin)
    await room.do(c.Say("after"))
    await ann.send(do="say", text="mine")
    await ann.settle()
    heard = [message["chat"] for message in ann.heard if "chat" in message]
    assert (heard, ann.can("say")) == (["before", "after", "mine"] if has_chat else [], has_chat)


@pytest.mark.parametrize(
    "options", [{"origin": "http://evil.example"}, {"headers": {"Host": "evil.example"}}]
)
async def test_another_site_cannot_open_the_socket(party, options):
    _, link = await party()
    stranger = Phone(link, "Eve", **options)
    with pytest.raises(aiohttp.WSServerHandshakeError, match="403"):
        await stranger.connect()
    await stranger.drop()


async def test_a_get_changes_nothing_and_reaches_only_the_pages_files(party):
    room, link = await party()
    async with aiohttp.ClientSession(link.partition("#")[0]) as client:
        async with client.get("/") as page:
            assert (page.status, page.content_type) == (200, "text/html")
            assert "default-src 'none'" in page.headers["Content-Security-Policy"]
        for path, status in ("/render.py", 404), ("/%2e%2e/formats.py", 404), ("/socket", 400):
            async with client.get(path) as reply:
                assert reply.status == status
    assert room.view().roster == QUICK


async def test_the_app_frees_the_seat_that_is_picked(party, phone):
    room, link = await party()
    await phone(link, "Ann")
    await phone(link, "Bob")
    async with apps.app_with(lambda: screen_for(room)).run_test(size=apps.SMALL) as pilot:
        for key, seated in (("escape", ["Ann", "Bob"]), ("2", ["Ann"])):
            await apps.until(pilot, "Free a seat")
            await pilot.press("f")
            await apps.until(pilot, "Whose?")
            await pilot.press(key)
            await apps.until(pilot, lambda seated=seated: room.view().names == seated)
