"""What was released must go on working. The files in `released` are never made again."""

import asyncio
import contextlib
import hashlib
import json
import shutil
from pathlib import Path

import msgpack
import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

from fool_tui.cli import main
from fool_tui.lan.addresses import Address
from fool_tui.lan.errors import LanError
from fool_tui.lan.log.audit import proof_of
from fool_tui.lan.log.ledger import Draft
from fool_tui.lan.play import rejoin
from fool_tui.storage.game_file import GameFile
from fool_tui.storage.recording import read_game
from tests.support.lan_audit import audit
from tests.support.lan_tables import ANY_PORT, address_of, notices
from tests.support.release import ports_of_our_own
from tests.support.waiting import soon, until
from tests.table.conftest import give_up, rematch, started

RELEASED = Path(__file__).with_name("released")
GAME = RELEASED / "protocol-1.fool"
# What a program of release 1.0 or 1.1 sends first: as it calls, and as it answers us.
OLD_HELLO, OLD_ANSWER = map(bytes.fromhex, (RELEASED / "wire-1.txt").read_text().split())


@pytest.mark.parametrize(
    ("name", "events", "winner", "timed_out", "resigned"),
    [
        ("protocol-1", 66, "Bob", set(), set()),
        ("log-1-resignation", 1, "Ann", {1}, {1, 2}),
        ("log-1-abandoned", 1, None, {1}, {0, 1, 2}),
        ("log-2", 16, "Ann", {1}, {1, 2, 3}),
    ],
)
def test_a_stored_game_verifies(capsys, name, events, winner, timed_out, resigned):
    path = RELEASED / f"{name}.fool"
    assert main(["verify", "--json", str(path)]) == 0
    report, game = json.loads(capsys.readouterr().out), read_game(path)
    assert (report["events"], report["winner"], report["proven"]) == (events, winner, True)
    assert (game.timed_out, game.resigned) == (timed_out, resigned)


@pytest.mark.parametrize("name", ["protocol-1", "log-2"])
def test_the_protocol_page_is_enough_to_check_a_game(name):
    """Written from the page, with none of the package's LAN code."""

    def ordered(value):
        if isinstance(value, dict):
            return {key: ordered(value[key]) for key in sorted(value)}
        return [*map(ordered, value)] if isinstance(value, list) else value

    def h(purpose, *parts):
        return hashlib.sha256(msgpack.packb([f"fool {purpose}", *map(ordered, parts)])).digest()

    recording = read_game(RELEASED / f"{name}.fool")
    setup, *records = recording.records
    is_first_version = setup["lan"]["protocol"] == 1
    stakes = {seat: each for seat, each in enumerate(setup["lan"]["seats"]) if each}
    keys = {seat: Ed25519PublicKey.from_public_bytes(each["key"]) for seat, each in stakes.items()}
    shares = {seat: each["commitment"] for seat, each in stakes.items()}
    game = head = h("game", setup)
    for count, entry in enumerate(record for record in records if "proof" in record):
        proof, seat = entry["proof"], entry["seat"]
        if entry["type"] == "took_win":
            keys[seat].verify(proof["signature"], head := h("took win", head))
            continue
        if "votes" in proof:
            resigned = [[each["seat"] for each in proof.get("resignations", ())]]
            branch = h("branch", head, proof["seats"], *([] if is_first_version else resigned))
            votes = dict(zip(sorted(shares.keys() - proof["seats"]), proof["votes"], strict=True))
            for voter, vote in votes.items():
                keys[voter].verify(vote["signature"], h("vote", branch, vote["commitment"]))
            shares = {voter: vote["commitment"] for voter, vote in votes.items()}
            head = h("hand-over", branch, [*shares.values()])
            continue
        answer = entry.get("faces") or entry["option"]
        mark = [] if is_first_version else [key in entry for key in ("timed_out", "resigning")]
        head = h("event", game, count, head, [seat, answer], proof["shares"], *mark)
        keys[seat if seat in shares else min(shares)].verify(proof["signature"], head)
        for at, owner in enumerate(shares if "faces" in entry else ()):
            share = proof["shares"][32 * at : 32 * at + 32]
            before = hashlib.sha256(b"fool share" + stakes[owner]["key"] + share).digest()
            assert before == shares[owner]
            shares[owner] = share
        faces = [1 + byte % 6 for byte in h("dice", 0, [*shares.values()]) if byte < 252]
        assert "option" in entry or answer == faces[: len(answer)]
    assert head.hex() == proof_of(recording).last_hash


def flipped(data):
    return bytes([data[0] ^ 1]) + data[1:]


def tamperings():
    """Each takes the records, changes them, and says how many events stay proven."""

    def proof(key, index=5):
        def change(records):
            records[index]["proof"][key] = flipped(records[index]["proof"][key])
            return index - 2

        return change

    def at(index, change, proven):
        def apply(records):
            change(records[index])
            return proven

        return apply

    def inserted(index, record):
        def apply(records):
            records.insert(index, record)
            del records[index + 1 :]
            return index - 2

        return apply

    return {
        "a signature": proof("signature"),
        "a share": proof("shares", 2),
        "the order of the faces": at(2, lambda r: r["faces"].insert(0, r["faces"].pop()), 0),
        "a proof removed": at(6, lambda r: r.pop("proof"), 4),
        "a name": at(0, lambda r: r["players"][3].update(name="Pagé"), 0),
        "the hints": at(0, lambda r: r["lan"].update(hints=True), 0),
        "the keys removed": at(0, lambda r: r.pop("lan"), 0),
        "the log's version": at(0, lambda r: r["lan"].update(protocol=2), 0),
        "a later version": at(0, lambda r: r["lan"].update(protocol=3), 0),
        "the stand-in's level": at(32, lambda r: r.update(level="random"), 30),
        "a vote removed": at(32, lambda r: r["proof"]["votes"].pop(), 30),
        "a take-back": inserted(9, {"type": "take_back", "to": 2}),
        "an unsigned hand-over": inserted(9, {"type": "hand_over", "seat": 1, "level": "casual"}),
        "false evidence": inserted(9, {"type": "proof", "evidence": {}}),
    }


@pytest.mark.parametrize("what", tamperings())
def test_the_audit_finds_a_change_to(what):
    records = read_game(GAME).records
    proven = tamperings()[what](records)
    draft = Draft(records[0], records[1 : proven + 3])
    count, problem = audit(draft.recording)
    assert (count, bool(problem)) == (proven, True)


async def call_as_an_old_program(address):
    reader, writer = await asyncio.open_connection(*address)
    with contextlib.closing(writer):
        writer.write(OLD_HELLO)
        return await soon(reader.read())


async def test_an_old_program_that_calls_gets_the_greeting_at_which_it_says_to_upgrade(lan):
    reply = await call_as_an_old_program(address_of(await lan.host()))
    assert (reply[:5], b"welcome" in reply) == (b"FOOL\x02", False)


async def test_an_old_program_that_answers_is_named_as_the_one_to_upgrade(lan):
    async def answer(reader, writer):
        await reader.read(2000)
        writer.write(OLD_ANSWER)
        writer.close()

    async with await asyncio.start_server(answer, *ANY_PORT) as old:
        with pytest.raises(LanError, match="upgrade Fool's Journey on that one"):
            await lan.join(Address(*old.sockets[0].getsockname()))
    ann, bob = await lan.table("Ann", "Bob")
    await bob.close()
    async with await asyncio.start_server(answer, *address_of(bob)):
        await until(lambda: "No link to Bob at 127.0.0.1: that program speaks" in notices(ann))


async def test_a_missing_player_who_calls_with_an_old_program_is_named(lan):
    ann, bob = await lan.table("Ann", "Bob")
    await bob.close()
    await until(lambda: ann.view().absent)
    await call_as_an_old_program(address_of(ann))
    assert "No link to Bob at 127.0.0.1: that program speaks LAN protocol 1" in notices(ann)


async def test_a_resumed_game_of_release_1_0_can_be_resigned_and_have_a_rematch(lan, home):
    stored = Path(__file__).parents[1] / "released" / "1.0" / "lan"
    for name in ("ann", "zoe"):
        shutil.copytree(stored / name, home, dirs_exist_ok=True)
    with ports_of_our_own(home.glob("seats/*.json")):
        places = [lan.keep(await rejoin(GameFile.open(path))) for path in home.glob("games/*")]
    places = [started(place) for place in places]
    await until(lambda: not any(place.view().absent for place in places))
    await give_up(*places)
    for place in places:
        assert audit(read_game(place.view().path)) == (place.view().history.count, None)
    again = [lan.keep(place) for place in await rematch(places)]
    assert [place.view().recording.header.lan["protocol"] for place in again] == [2, 2]
