"""What was released must go on working. The files in `released` are never made again."""

import hashlib
import json
from functools import partial
from pathlib import Path
from random import Random

import msgpack
import pytest
import spake2
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey
from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey

from engine import Choice
from fool_tui.cli import main
from fool_tui.lan.addresses import Address
from fool_tui.lan.log.entries import sign_event
from fool_tui.lan.log.evidence import pack_evidence
from fool_tui.lan.log.ledger import Draft
from fool_tui.lan.net.handshake import Answering, Caller, Calling
from fool_tui.lan.net.wire import Wire, farewell
from fool_tui.lan.peer import chat
from fool_tui.storage.recording import read_game
from tests.support.lan_audit import audit
from tests.support.lan_network import Network, identity
from tests.support.waiting import until

RELEASED = Path(__file__).with_name("released")
GAME = RELEASED / "protocol-1.fool"
PROTOCOL_PAGE = Path(__file__).parents[2] / "docs" / "protocol.md"


def test_the_released_game_verifies(capsys):
    assert main(["verify", "--json", str(GAME)]) == 0
    report = json.loads(capsys.readouterr().out)
    assert (report["events"], report["winner"], report["proven"]) == (66, "Bob", True)


def test_the_protocol_page_is_enough_to_check_it():
    """Written from the page, with none of the package's LAN code."""

    def ordered(value):
        if isinstance(value, dict):
            return {key: ordered(value[key]) for key in sorted(value)}
        return [*map(ordered, value)] if isinstance(value, list) else value

    def h(purpose, *parts):
        return hashlib.sha256(msgpack.packb([f"fool {purpose}", *map(ordered, parts)])).digest()

    setup, *records = read_game(GAME).records
    stakes = {seat: each for seat, each in enumerate(setup["lan"]["seats"]) if each}
    keys = {seat: Ed25519PublicKey.from_public_bytes(each["key"]) for seat, each in stakes.items()}
    shares = {seat: each["commitment"] for seat, each in stakes.items()}
    game = head = h("game", setup)
    for count, entry in enumerate(record for record in records if "proof" in record):
        proof, seat = entry["proof"], entry["seat"]
        if entry["type"] == "hand_over":
            branch = h("branch", head, proof["seats"])
            votes = dict(zip(sorted(shares.keys() - proof["seats"]), proof["votes"], strict=True))
            for voter, vote in votes.items():
                keys[voter].verify(vote["signature"], h("vote", branch, vote["commitment"]))
            shares = {voter: vote["commitment"] for voter, vote in votes.items()}
            head = h("hand-over", branch, [*shares.values()])
            continue
        answer = entry.get("faces") or entry["option"]
        head = h("event", game, count, head, [seat, answer], proof["shares"])
        keys[seat if seat in shares else min(shares)].verify(proof["signature"], head)
        for at, owner in enumerate(shares if "faces" in entry else ()):
            share = proof["shares"][32 * at : 32 * at + 32]
            before = hashlib.sha256(b"fool share" + stakes[owner]["key"] + share).digest()
            assert before == shares[owner]
            shares[owner] = share
        faces = [1 + byte % 6 for byte in h("dice", 0, [*shares.values()]) if byte < 252]
        assert "option" in entry or answer == faces[: len(answer)]
    assert count == 66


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
        "a later protocol": at(0, lambda r: r["lan"].update(protocol=2), 0),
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


def conversation(monkeypatch):
    """A handshake and a scrap of a game, with all chance fixed: each message's type and bytes."""
    chance = Random(1).randbytes
    fixed_key = X25519PrivateKey.from_private_bytes
    monkeypatch.setattr(X25519PrivateKey, "generate", lambda: fixed_key(chance(32)))
    for side in ("SPAKE2_A", "SPAKE2_B"):
        monkeypatch.setattr(spake2, side, partial(getattr(spake2, side), entropy_f=chance))
    monkeypatch.setattr(chat.secrets, "token_bytes", chance)
    lines, here, there = [], Wire(), Wire()

    def pass_on(message, sender=here, reader=there):
        data = sender.pack(message)
        lines.append(f"{message['type']} {data.hex()}")
        for byte in data:
            assert reader.read() is None
            reader.feed(bytes([byte]))
        return reader.read()

    bob = identity("Bob")
    calling = Calling(bob, Caller(bob.key, "Bob", 4000, None, bytes(32), can=()), "Moon tower")
    answering = Answering(identity("Ann"), pass_on(calling.hello), "moon-tower")
    calling.read_welcome(pass_on(answering.welcome, there, here))
    keys = answering.read_proof(pass_on(calling.proof()))
    here.seal(*calling.read_admit(pass_on(answering.admit(), there, here)))
    there.seal(*keys)

    chance(8)  # release 1.0 drew the game's id from this source too
    network = Network(3, linked=False)
    ann, bob, _ = network
    bob.peer.neighbours.addresses = (Address("10.0.0.2", 4000),)
    last = {}
    network.tap = lambda end, message: end.node is bob and last.update({message["type"]: message})
    network.link(ann, bob)
    network.settle()
    pass_on(last["have"])
    for node in (ann, bob):
        node.peer.agree_to_hand_over(2)
        pass_on(node.peer.neighbours.presence.messages[node.peer.signer.seat])
        network.settle()
    pass_on(last["entries"])
    network.play(lambda: bob.history.events[-1:] and bob.history.events[-1].seat == 1)
    bob.peer.say("Zoë")
    ledger = bob.peer.ledger
    twice = [sign_event(bob.me, ledger.terms, ledger.point, Choice(1, each)) for each in "ab"]
    evidence = {"type": "evidence", **pack_evidence(ledger.point, *twice)}
    for message in (last["entries"], last["chat"], evidence, farewell("the player has left")):
        pass_on(message)
    return lines


def test_the_wire_is_byte_for_byte_as_released(monkeypatch):
    lines = conversation(monkeypatch)
    assert lines == (RELEASED / "protocol-1.txt").read_text().splitlines()
    assert all(f"| `{line.split()[0]}` |" in PROTOCOL_PAGE.read_text("utf-8") for line in lines)


async def test_the_waiting_rooms_messages_are_as_released(lan, monkeypatch):
    sent, pack = {}, Wire.pack

    def note(wire, message):
        sent[message["type"]] = message
        return pack(wire, message)

    monkeypatch.setattr(Wire, "pack", note)
    host = await lan.host(seats=3, announce=False)
    guest = await lan.join(host, "Ann")
    guest.set_me("Bob", "gem")
    guest.say("hi")
    await until(lambda: guest.chat and "ping" in sent)
    await lan.begin(host, guest)
    setup = host.game.recording.records[0]
    people = [
        {"name": "Ann", "pawn": "coin", "bot": None},
        {"name": "Bob", "pawn": "gem", "bot": None},
    ]
    game = {"board": setup["board"], "rules": setup["rules"], "hints": False}
    for message in [
        {"type": "room", "players": [*people, None], "you": 1, **game},
        {"type": "me", "name": "Bob", "pawn": "gem"},
        {"type": "say", "text": "hi"},
        {"type": "said", "name": "Bob", "text": "hi"},
        {"type": "notice", "text": "That name is taken, so you are Ann 2."},
        {"type": "begin", "setup": setup, "announce": False},
        {"type": "ping"},
    ]:
        assert sent[message["type"]] == message
        assert f"| `{message['type']}` |" in PROTOCOL_PAGE.read_text("utf-8")
