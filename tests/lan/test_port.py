"""The listening port that LAN peers and the SSH server share."""

import asyncio
import errno
import socket
import sys

import pytest

from fool_tui.lan.addresses import Address
from fool_tui.lan.errors import LanError
from fool_tui.lan.net.calling import connect
from fool_tui.lan.net.port import Port
from tests.support.waiting import PATIENCE

ANY_PORT = Address("127.0.0.1", 0)


async def greet(caller):
    with caller:
        caller.send(b"hello")


async def greeting_at(host, port):
    reader, writer = await asyncio.open_connection(host, port)
    try:
        return await asyncio.wait_for(reader.read(), PATIENCE)
    finally:
        writer.close()


async def test_an_error_in_accept_does_not_end_the_listening(monkeypatch):
    loop = asyncio.get_running_loop()
    accept = loop.sock_accept
    errors = [OSError(errno.EINVAL, "name no longer available"), OSError(errno.EMFILE, "files")]

    async def faulty(listening):
        if errors:
            raise errors.pop()
        return await accept(listening)

    monkeypatch.setattr(loop, "sock_accept", faulty)
    port = await Port.open(ANY_PORT, greet)
    assert await greeting_at(*port.address) == b"hello"
    assert not errors
    port.close()
    with pytest.raises(ConnectionRefusedError):
        await greeting_at(*port.address)


async def test_a_name_is_listened_on_at_each_of_its_addresses():
    port = await Port.open(Address("localhost", 0), greet)
    assert port.address.host == "127.0.0.1"
    for *_, (host, *_) in socket.getaddrinfo("localhost", None, flags=socket.AI_ADDRCONFIG):
        assert await greeting_at(host, port.address.port) == b"hello"
    port.close()


async def test_small_messages_to_a_caller_are_not_held_back():
    async def tell(caller):
        with caller:
            caller.send(b"%d" % bool(caller.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)))

    port = await Port.open(ANY_PORT, tell)
    assert await greeting_at(*port.address) == b"1"
    port.close()


async def test_a_port_in_use_is_called_so():
    port = await Port.open(ANY_PORT, greet)
    with pytest.raises(LanError, match=f"port {port.address.port} is in use; .*--listen"):
        await Port.open(port.address, greet)
    port.close()


@pytest.mark.parametrize(
    ("error", "words"),
    [
        (OSError(10013, "An attempt was made to access a socket"), "port 0 is reserved"),
        (OSError(10050, "A dead network (while attempting to bind)"), ":0: a dead network$"),
    ],
)
async def test_windows_own_errors_are_put_in_words(monkeypatch, error, words):
    def refuse(*args, **options):
        raise error

    monkeypatch.setattr(socket, "create_server", refuse)
    with pytest.raises(LanError, match=words):
        await Port.open(ANY_PORT, greet)


@pytest.mark.parametrize(
    ("platform", "number", "winerror", "words"),
    [
        ("win32", errno.EINVAL, 1231, "no route"),
        ("win32", errno.EINVAL, 121, "doesn't answer"),
        ("win32", errno.EINVAL, 1225, "no game is open"),
        ("darwin", errno.EHOSTUNREACH, None, "no route.*Local Network"),
        ("linux", errno.EHOSTUNREACH, None, "no route.*on its network$"),
        ("linux", errno.EMFILE, None, "too many open files"),
    ],
)
async def test_each_systems_reason_for_a_failed_call(
    monkeypatch, platform, number, winerror, words
):
    async def fail(*args, **options):
        error = OSError(number, "Too many open files" if number == errno.EMFILE else "")
        error.winerror = winerror
        raise error

    with monkeypatch.context() as patch:
        patch.setattr(asyncio, "open_connection", fail)
        patch.setattr(sys, "platform", platform)
        with pytest.raises(LanError, match=words):
            await connect(Address("127.0.0.1", 1))
