"""Who gets in, and what strangers and bad senders can't do. All on this test's own ports."""

import asyncio
import contextlib
import shutil
import socket
import struct
from dataclasses import replace

import pytest
from zeroconf import ServiceInfo

from engine import Board, SetupError
from fool_tui.lan.addresses import Address, parse_address
from fool_tui.lan.errors import LanError
from fool_tui.lan.log.keys import Identity
from fool_tui.lan.net import connection, listener, mesh
from fool_tui.lan.net.calling import connect, introduce
from fool_tui.lan.net.codes import WORDS, clean_code, new_join_code
from fool_tui.lan.net.dialler import Dialler
from fool_tui.lan.net.discovery import SERVICE, read_sighting
from fool_tui.lan.net.handshake import Caller, End, Greeting
from fool_tui.lan.net.interfaces import OwnAddress
from fool_tui.lan.net.wire import GREETING, MAX_MESSAGE_BYTES, Wire
from fool_tui.lan.room import hosting
from fool_tui.lan.room.messages import Do, Enter
from fool_tui.storage.records import plain
from fool_tui.table import commands as c
from tests.support.lan_programs import CODE
from tests.support.lan_tables import ANY_PORT, Relay, address_of, notices, play
from tests.support.waiting import as_long_as, soon, until


async def knock(address, data):
    """What comes back before the other end closes."""
    reader, writer = await asyncio.open_connection(*address)
    writer.write(data)
    with contextlib.closing(writer), contextlib.suppress(ConnectionError):
        return await soon(reader.read())
    return b""


def new_hello():
    return Greeting(End(Identity(), CODE, calling=True).opening, None)


async def raw_spectator(place):
    """An admitted connection that reads nothing, and sends what it is told to."""
    me, link = Identity(), await connect(address_of(place))
    await soon(introduce(link, me, Caller("Zed", 0), CODE))
    return link


async def test_a_wrong_code_is_told_and_takes_no_seat(lan):
    host = await lan.host()
    with pytest.raises(LanError, match=r"can't join 127.0.0.1:\d+: that is not this game's code"):
        await lan.join(host, code="moon-tower-tigger")
    assert host.view().roster.players[1] is None
    await lan.join(host, code=" Moon Tower  TIGER")
    assert host.view().roster.players[1].name == "Bob"


async def test_after_a_wrong_try_the_next_must_wait_but_a_seats_key_need_not(lan, monkeypatch):
    ann, bob = await lan.table("Ann", "Bob")
    monkeypatch.setattr(listener, "WRONG_CODE_SECONDS", 3600)
    monkeypatch.setattr(listener, "QUEUE_SECONDS", 0.2)
    with pytest.raises(LanError, match="not this game's code"):
        await lan.join(ann, code="guess", watch=True)
    with pytest.raises(LanError, match="too many wrong codes"):
        await lan.join(ann, watch=True)
    await bob.close()
    await play([ann, await lan.resume(bob, listen=ANY_PORT)], to=2)


async def test_a_relay_reads_nothing_that_a_person_typed(lan, monkeypatch):
    host = await lan.host("Annabel", seats=3)
    relay = lan.keep(await Relay(address_of(host)).open())
    monkeypatch.setattr(
        Dialler, "_addresses", lambda self: {relay.address} if self._sought else set()
    )
    guest = await lan.join(relay.address, "Roberto")
    await guest.do(c.Say("a word in the room"))
    await until(lambda: host.view().chat)
    host.room.change(replace(host.room.roster, board=Board("Attic stairs", {5: 2}, {})))
    ann, bob = await lan.begin(host, guest)
    await lan.join(relay.address, "Susanna", watch=True)
    relay.cut()  # so that a seat's own handshake is recorded too
    await bob.do(c.Say("a word in the game"))
    await until(lambda: len(ann.chat) == 2)
    await play([ann, bob], to=4)
    assert relay.traffic.count(b"hello") >= 3
    for typed in ("Annabel", "Roberto", "Susanna", "a word", "Attic", "tiger", "throw"):
        assert typed.encode() not in relay.traffic


async def test_a_recorded_handshake_cant_be_replayed(lan):
    host = await lan.host(seats=3)
    relay = lan.keep(await Relay(address_of(host)).open())
    await lan.join(relay.address)
    frames, rest = [], bytes(relay.traffic).replace(GREETING, b"")
    for _ in range(3):
        end = 4 + struct.unpack_from(">I", rest)[0]
        frames, rest = [*frames, rest[:end]], rest[end:]
    assert b"welcome" in await knock(address_of(host), GREETING + frames[0] + frames[2])
    assert [player.name for player in host.view().roster.seated] == ["Ann", "Bob"]


async def test_nothing_in_a_handshake_is_negotiable(lan):
    hello = plain(new_hello()) | {"can": ["no encryption"]}
    reply = await knock(address_of(await lan.host()), Wire().pack(hello))
    assert (b"bye" in reply, b"welcome" in reply) == (True, False)


async def test_a_seat_belongs_to_its_key(lan):
    ann, bob = await lan.table("Ann", "Bob")
    await bob.close()
    me, game = Identity(), ann.table.log.mesh.peer.ledger.terms.game
    for key, told in [
        (bob.table.log.mesh.credentials.me.key, "doesn't hold the key"),
        (me.key, "another game"),
    ]:
        me.key = key
        with pytest.raises(LanError, match=told):
            await introduce(await connect(address_of(ann)), me, Caller("Bob", 0), None, game)
    with pytest.raises(
        LanError, match="the game has begun; retake your own seat with 'fool resume'"
    ):
        await lan.join(ann, "Bob")
    await until(lambda: ann.view().absent == {1})


async def test_a_full_table_and_too_many_spectators_are_told(lan, monkeypatch):
    for module in (hosting, mesh):
        monkeypatch.setattr(module, "MAX_WATCHERS", 1)
    host = await lan.host()
    rooms = [host, await lan.join(host), await lan.join(host, "Sue", watch=True)]
    with pytest.raises(LanError, match="the table is full"):
        await lan.join(host, "Cy")
    with pytest.raises(LanError, match="waiting room; join at its opener's address"):
        await lan.join(rooms[1].credentials.listen, "Cy")
    for _ in range(2):
        with pytest.raises(LanError, match="limit of 1 spectators"):
            await lan.join(host, "Zed", watch=True)
        if not host.game:
            await lan.begin(*rooms)


@pytest.mark.parametrize(
    ("reply", "told"),
    [
        (b"FOOL\x03", "protocol 3, and this one 2; upgrade Fool's Journey on this one"),
        (b"SSH-2.0-OpenSSH_9.2\r\n", "not a Fool's Journey LAN game"),
        (b"", "the connection was closed"),
        (GREETING + b"\0\0\0\x14\x82\xa4type\xa3bye\xa6reason\xa2\x1bc", r": \?c$"),
    ],
)
async def test_what_else_may_answer_is_told(lan, reply, told):
    async def serve(reader, writer):
        await reader.read(2000)
        writer.write(reply)
        writer.close()

    async with await asyncio.start_server(serve, *ANY_PORT) as server:
        with pytest.raises(LanError, match=told):
            await lan.join(Address(*server.sockets[0].getsockname()))


def test_of_an_announcements_addresses_the_one_on_our_network_is_tried():
    hosts = ["10.8.0.2", "192.168.1.5", "172.17.0.1", "fd86::1"]
    name = f"x.{SERVICE}"
    info = ServiceInfo(SERVICE, name, 7822, properties={"name": "Ann"}, parsed_addresses=hosts)
    sighting = read_sighting(info, [OwnAddress("192.168.1.9", prefix=24)])
    assert sighting.address == ("192.168.1.5", 7822)


async def test_a_port_in_use_and_a_closed_one_are_told(lan):
    with socket.socket() as taken:
        taken.bind(ANY_PORT)
        address = Address(*taken.getsockname())
        with pytest.raises(LanError, match=f"can't reach {address}: no game is open there"):
            await lan.join(address)
        taken.listen()
        with pytest.raises(LanError, match=f"port {address.port} is in use"):
            await lan.host(listen=address)


async def test_a_browser_ssh_a_hang_up_and_silence_take_no_seat(lan):
    host = await lan.host()
    address = address_of(host)
    silent = [await asyncio.open_connection(*address) for _ in range(listener.MAX_HANDSHAKES + 20)]
    await knock(address, b"GET / HTTP/1.1\r\nHost: localhost\r\n\r\n")
    await knock(address, GREETING + b"\xff\xff\xff\xff")
    await knock(address, GREETING + b"\0\0\0\x01\xc1")
    socket.create_connection(address).close()
    if shutil.which("ssh"):
        options = ["-F", "none", "-oBatchMode=yes", "-oUserKnownHostsFile=/dev/null"]
        command = ["ssh", *options, "-p", str(address.port), address.host]
        ssh = await asyncio.create_subprocess_exec(*command, stderr=asyncio.subprocess.DEVNULL)
        assert await soon(ssh.wait()) == 255
    assert await soon(silent[0][0].read()) == b""
    assert (host.updates, host.view().roster.players[1]) == ([], None)
    await play(await lan.begin(host, await lan.join(host)), to=2)
    for _, writer in silent:
        writer.close()


async def test_a_handshake_that_dawdles_is_dropped(lan, monkeypatch):
    monkeypatch.setattr(listener, "STEP_SECONDS", 0.1)
    address = address_of(await lan.host())
    assert await knock(address, b"") == await knock(address, GREETING + b"\0\0") == b""
    hello = new_hello()  # before the listener's clock starts
    link = await connect(address)
    link.send(hello)
    await soon(link.receive())
    with pytest.raises(LanError, match="closed"):
        await soon(link.receive())


@pytest.mark.parametrize(
    ("misdeed", "told"),
    [
        (lambda link: link.send({"type": "x", "x": bytes(MAX_MESSAGE_BYTES)}), "over the limit"),
        (lambda link: link.send(["type"]), "a message with no type"),
        (lambda link: link.send({"type": "have"}), "'entries' is missing"),
        (lambda link: link._writer.write(b"\0\0\0\x20" + bytes(32)), "changed on its way"),
        (lambda link: [link.send({"type": "ping"}) for _ in range(9000)], "a flood"),
    ],
)
async def test_a_bad_sender_is_dropped_and_named(lan, misdeed, told):
    tables = await lan.table("Ann", "Bob")
    link = await raw_spectator(tables[0])
    misdeed(link)
    await until(lambda: "Dropped the link to Zed (watching)" in notices(tables[0]))
    assert told in notices(tables[0])
    link.abort()
    await play(tables, to=3)


async def test_a_sender_that_drips_is_dropped(lan):
    ann, _ = await lan.table("Ann", "Bob")
    link = await raw_spectator(ann)
    await until(lambda: ann.view().watchers)
    link._writer.write(b"\0\0\xff\xff")
    for _ in as_long_as(lambda: ann.view().watchers):
        if not link._writer.is_closing():
            link._writer.write(b"x")
        await asyncio.sleep(0.02)
    link.abort()


async def test_a_peer_that_stops_reading_holds_up_nobody_and_its_queue_is_bounded(lan):
    tables = await lan.table("Ann", "Bob")
    link = await raw_spectator(tables[0])
    (ours,) = [
        each for each in tables[0].table.log.mesh.peer.neighbours.by_link if each.name == "Zed"
    ]
    ours.patience = 10**6
    await play(tables, to=5)
    for _ in range(1000):
        ours.send({"type": "filler", "bytes": bytes(60_000)})
        assert ours._writer.transport.get_write_buffer_size() <= connection.MAX_UNSENT_BYTES
    assert ours.ending == "it has stopped reading"
    await play(tables, to=10)
    link.abort()


async def test_a_flood_in_the_waiting_room_drops_only_its_sender(lan):
    host = await lan.host()
    guest, link = await lan.join(host), await raw_spectator(host)
    link.send(Enter("Zed", bytes(32), sits=False))
    for number in range(500):
        link.send(Do(number, {"do": "say", "text": "spam"}))
    await until(lambda: "Zed (watching) has left" in notices(guest))
    assert len(guest.chat) < 100
    link.abort()


@pytest.mark.parametrize(
    ("text", "address"),
    [
        ("attic", ("attic", 7822)),
        (" attic.local:40 ", ("attic.local", 40)),
        ("10.0.0.1", ("10.0.0.1", 7822)),
        ("::1", ("::1", 7822)),
        ("[::1]", ("::1", 7822)),
        ("[fe80::1%eth0]:9", ("fe80::1%eth0", 9)),
    ],
)
def test_addresses_as_people_type_them(text, address):
    assert parse_address(text) == address
    assert parse_address(str(Address(*address))) == address


@pytest.mark.parametrize(
    "text",
    ["", ":80", "80", "a:0", "a:65536", "a:b", "a:", "http://a", "a b", "[::1", "a\x1b", "a" * 999],
)
def test_what_is_no_address(text):
    with pytest.raises(SetupError, match=r"not an address|a port is"):
        parse_address(text)


def test_listening_needs_no_host():
    assert {parse_address(text, listening=True) for text in (":0", "0")} == {("", 0)}


def test_codes():
    assert len(set(WORDS)) == 128
    assert set(new_join_code().split("-")) <= set(WORDS)
    for bad in ("", "- -", "a\nb", "x" * 101):
        with pytest.raises(SetupError, match="a game's code"):
            clean_code(bad)
