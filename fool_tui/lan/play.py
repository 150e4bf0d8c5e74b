"""The three ways into a LAN game: opening one, joining one, and going back to a saved one."""

import asyncio
import contextlib
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from engine import FoolError, Player
from fool_tui.lan.addresses import DEFAULT_PORT, Address, is_loopback
from fool_tui.lan.errors import LanError
from fool_tui.lan.log.ledger import Ledger
from fool_tui.lan.net.calling import connect
from fool_tui.lan.net.codes import clean_code, new_join_code
from fool_tui.lan.net.credentials import Credentials, check_saving, find_credentials
from fool_tui.lan.net.discovery import MAX_SIGHTINGS, Discovery, games_among
from fool_tui.lan.net.interfaces import permission_advice
from fool_tui.lan.net.listener import Listener
from fool_tui.lan.net.mesh import Mesh
from fool_tui.lan.peer_log import PeerLog
from fool_tui.lan.room.guest import Attendee, LanMember
from fool_tui.lan.room.hosting import Opener
from fool_tui.lan.room.joining import join
from fool_tui.lan.room.rematch import next_game
from fool_tui.storage.errors import FileError, show_path
from fool_tui.storage.game_file import GameFile
from fool_tui.table.game_place import GamePlace
from fool_tui.table.roster import Roster
from fool_tui.table.updates import Notice

_LOOK_SECONDS = 6  # with no news, after which the search for a game ends


class JoinRequest(NamedTuple):
    """How somebody wants to join."""

    name: str
    code: str | None = None
    watch: bool = False
    listen: Address | None = None
    save: Path | None = None


async def host_game(
    name: str,
    roster: Roster,
    *,
    listen: Address | None = None,
    code: str | None = None,
    announce: bool = True,
    save: Path | None = None,
) -> Opener:
    """Open a room. With no `listen`, use every interface, and any port if the usual is taken."""
    code = new_join_code() if code is None else clean_code(code)
    credentials = Credentials(Player(name).name, code, announce=announce)
    check_saving(save)
    choices = [listen] if listen else [Address("", DEFAULT_PORT), Address("", 0)]
    return Opener(await _attend(credentials, choices, save), roster)


async def join_game(address: Address, request: JoinRequest) -> LanMember:
    """Enter a room. If the game is under way, `game` is set."""
    name, code = Player(request.name).name, clean_code(request.code or "")
    check_saving(request.save)
    connection = await connect(address)
    with contextlib.ExitStack() as undo:
        undo.callback(connection.abort)
        credentials = Credentials.for_a_room(name, code)
        undo.callback(credentials.leave)
        # A game that is reached on this machine alone is not opened to the network.
        near = connection.near_host
        where = request.listen or Address(near if is_loopback(near) else "", 0)
        attendee = await _attend(credentials, [where], request.save)
        undo.pop_all()
    return await join(attendee, connection, sits=not request.watch)


async def join_announced(request: JoinRequest, tell: Callable[[str], None] | None) -> LanMember:
    """Try the code on each announced game. A failed try doesn't reveal the code."""
    news, tried = asyncio.Event(), set[Address]()
    discovery = Discovery(request.listen.host if request.listen else "", news.set)
    if discovery.problem:
        raise LanError(f"discovery is off, as {discovery.problem}; give the game's address")
    advice = f"give the address that its opener sees{permission_advice()}"
    problem = LanError(f"no game is announced on this network; {advice}")
    discovery.search()
    try:
        while await asyncio.wait_for(news.wait(), _LOOK_SECONDS):
            news.clear()
            for game in games_among(discovery.sightings):
                if game.address not in tried and len(tried) < MAX_SIGHTINGS:
                    tried.add(game.address)
                    if tell:
                        tell(f"Found {game.title}, at {game.address}.")
                    try:
                        return await join_game(game.address, request)
                    except LanError as error:
                        problem = error
    except TimeoutError:
        pass
    finally:
        await discovery.close()
    raise problem


async def rejoin(
    file: GameFile, listen: Address | None = None, peers: Iterable[Address] = ()
) -> GamePlace:
    """Retake the seat in a saved game, or close the file and raise FoolError."""
    with contextlib.ExitStack() as undo:
        undo.callback(file.close)
        try:
            ledger = Ledger(file)
        except FoolError as error:
            raise FileError(f"{show_path(file.path)} can't be played on: {error}") from error
        credentials = find_credentials(file.recording, ledger.terms)
        credentials.occupy()
        undo.callback(credentials.leave)
        attendee = await _attend(credentials, _addresses(credentials.listen, listen))
        undo.pop_all()
    log = PeerLog(file, Mesh(credentials, ledger, attendee.listener, None))
    log.mesh.save_credentials()
    if not log.mesh.peer.stopped and ledger.question:
        log.publish(Notice(" ".join(f"{what}: {value}." for what, value in log.invitation)))
    for address in peers:
        log.find(str(address))
    return attendee.place_at(log)


async def _attend(
    credentials: Credentials, choices: Sequence[Address], save: Path | None = None
) -> Attendee:
    listener = Listener(credentials.code)
    await listener.open(*choices)
    credentials.listen = listener.address
    return Attendee(credentials, listener, next_game, save)


def _addresses(old: Address, wanted: Address | None) -> list[Address]:
    """Where to try listening again: the old address first, since the others look there."""
    if wanted:
        return [wanted] if wanted.port else [wanted._replace(port=old.port), wanted]
    hosts = [old.host] if is_loopback(old.host) else [old.host, ""]
    return [Address(host, port) for host in hosts for port in (old.port, 0)]
