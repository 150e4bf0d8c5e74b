"""Resignations and timeouts in the signed log: when they count, and that none can be forged."""

from copy import deepcopy

import pytest

from engine import Refusal
from fool_tui.export.json_out import json_lines
from fool_tui.lan.log.ledger import Draft, records_of
from fool_tui.lan.log.seats import Resignation, sign_resignation, sign_win
from fool_tui.lan.peer.messages import Resign, SignalMessage
from fool_tui.storage.records import pack_change
from fool_tui.table.updates import Signalled
from tests.support.files import imported
from tests.support.lan_audit import audit
from tests.support.lan_network import Network
from tests.support.lan_resigning import ENDINGS, resigned


def test_it_is_announced_at_once_and_the_pending_throw_stays_the_same():
    quiet, network = Network(3), Network(3)
    ann, bob, cy = network
    bob.peer.resign()
    network.settle()
    assert "Bob is resigning" in ann.notices
    assert (cy.store.recording.resigned, bob.store.recording.resigning) == (set(), {1: 0})
    for each in (quiet, network):
        each.nodes[0].play()
        each.settle()
    assert ann.history.events == quiet.nodes[0].history.events
    network.play(lambda: all(node.store.recording.resigned for node in network))
    assert "Bob resigns, and a bot takes the seat." in cy.notices


def test_a_throw_asked_for_as_the_last_rival_resigns_does_not_cost_the_offer_of_the_win():
    network = Network(2, seed=7)  # whose first throw earns another
    ann, bob = network
    network.beat()
    bob.peer.resign()
    ann.play()
    assert (ann.history.count, ann.is_asked) == (1, True)
    ann.play()  # before the news has arrived
    network.beat(2)
    assert (ann.store.recording.resigned, ann.history.count) == ({1}, 1)
    ann.peer.take_win()
    assert ann.store.recording.result.winning_seat == 0


def test_the_throw_that_a_resigner_still_makes_is_marked_in_the_head_and_is_not_their_answer():
    network = Network(2)
    ann, bob = network
    ann.peer.resign()
    network.beat()
    network.play(lambda: bob.store.recording.resigned)
    first, *rest = bob.store.recording.records
    unheard = Draft(first, [record for record in rest if record["type"] != "resigning"]).recording
    for game in (ann.store.recording, unheard):
        assert (game.history.events[0].seat, game.result.seats[0].backed_out) == (0, True)
    del _first(rest, "resigning")["resigning"]
    assert "event 1 is not proven" in audit(Draft(first, rest).recording)[1]


def test_backing_out_is_no_loss_after_an_export_and_an_import_either():
    network = Network(2)
    ann, bob = network
    ann.peer.resign()
    network.beat(2)
    bob.peer.take_win()
    game = imported("\n".join(json_lines(bob.store.recording)).encode())
    assert [seat.mark for seat in game.result.seats] == [None, None]
    assert game.result.ending == "Bob wins by resignation (too early to count)"


def test_it_outlasts_a_restart_of_everyone():
    network = Network(3)
    network.nodes[2].peer.resign()
    for node in network:
        network.kill(node)
    for node in network:
        node.start()
    network.heal()
    network.play()
    assert [node.store.recording.resigned for node in network] == [{2}] * 3


def test_one_that_is_dated_back_to_a_throw_with_its_share_out_replaces_nothing():
    network = Network(3)
    ann, bob, cy = network
    network.beat()
    early = sign_resignation(bob.me, bob.peer.ledger.terms, 1, 0)
    network.end(bob, ann).send(Resign(early))
    network.beat(2)
    assert (ann.peer.signer.resigning, cy.peer.ledger.entries) == ({1}, [])
    assert ann.is_asked


@pytest.mark.parametrize("log", [1, 2])
@pytest.mark.parametrize("ending", ENDINGS)
def test_every_peer_has_the_same_ending_and_its_file_verifies(ending, log):
    recordings = [node.store.recording for node in resigned(ending, log=log)]
    for recording in recordings:
        assert recording.outcome == ending
        assert audit(recording) == (recording.history.count, None)
        assert recording.seat_changes == recordings[0].seat_changes
        assert recording.timed_out == {1}
    assert len(recordings[0].hand_overs) == 2 + (ending == "abandoned")


def test_the_win_is_not_for_one_whose_rival_is_only_absent():
    network = Network(2)
    ann, bob = network
    network.kill(bob)
    ann.peer.agree_to_hand_over(1)
    with pytest.raises(Refusal, match="only when all the others have resigned"):
        ann.peer.take_win()
    point = ann.peer.ledger.point
    ann.store.append(*records_of(sign_win(ann.me, point, []), point))
    assert ann.store.recording.winner == "Ann"
    assert "only when all the others have resigned" in audit(ann.store.recording)[1]


UNSIGNED = [
    *(pack_change(1, kind) for kind in ("resigned", "took_win", "stand_in", "returned")),
    {"type": "proof", "resigned": 1},
    {"type": "proof", "resigned": 1, "proof": {}},
    {"type": "proof", "stand_in": 1, "keeper": b""},
    {"type": "proof", "resigns": {"seat": 1, "due": 0, "signature": bytes(64)}},
    {"type": "resigning", "seat": 1, "due": 0, "signature": bytes(64)},
]


@pytest.mark.parametrize("record", UNSIGNED, ids=str)
def test_an_unsigned_change_of_seat_fails_the_audit(record):
    network = Network(2)
    ann = network.nodes[0]
    network.play(lambda: ann.history.count == 2)
    ann.store.append(record)
    count, problem = audit(ann.store.recording)
    assert (count, "the record after event 2 is not proven" in problem) == (2, True)


def _first(records, key):
    return next(record for record in records if key in record)


def _call_them_hand_overs(records):
    """As if both had only been away, and the game had stopped there."""
    del records[-1], _first(records, "level")["proof"]["resignations"]
    for record in records[-2:]:
        record["type"] = "hand_over"


FORGERIES = {
    "a timeout taken away": lambda rs: _first(rs, "timed_out").pop("timed_out"),
    "resignations taken away": _call_them_hand_overs,
    "a resignation": lambda rs: _first(rs, "level")["proof"]["resignations"][0].update(due=9),
    "who resigned": lambda rs: _first(rs, "level")["proof"].pop("resignations"),
    "the second to resign": lambda rs: rs[-2].update(type="hand_over"),
    "who won": lambda rs: rs[-1].update(seat=1),
    "the winner's signature": lambda rs: rs[-1]["proof"].update(signature=bytes(64)),
    "a rival left out": lambda rs: rs[-1]["proof"]["resignations"].pop(),
    "a second ending": lambda rs: rs.append(rs[-1]),
}


@pytest.mark.parametrize("what", FORGERIES)
def test_the_audit_finds_a_forgery_of(what):
    records = deepcopy(resigned("resignation").nodes[0].store.recording.records)
    FORGERIES[what](records)
    assert "is not proven" in audit(Draft(records[0], records[1:]).recording)[1]


@pytest.mark.parametrize("log", [1, 2])
def test_no_timeout_can_be_added_to_an_event(log):
    network = Network(2, log=log)
    network.nodes[0].play()
    first, throw = network.nodes[0].store.recording.records
    assert (
        "event 1 is not proven" in audit(Draft(first, [throw | {"timed_out": True}]).recording)[1]
    )


def test_nobody_resigns_for_another():
    network = Network(3)
    ann, bob, _ = network
    network.end(bob, ann).send(Resign(Resignation(2, 1, bytes(64))))
    network.settle()
    assert "a resignation that Cy didn't sign" in ann.notices
    assert ann.peer.signer.resigning == set()


def test_a_signal_counts_once_and_only_from_its_own_player():
    network = Network(3, spectators=["Sue"])
    ann, bob, cy, sue = network
    for node in (cy, sue):
        node.peer.signal("go_on")
    network.end(bob, ann).send(SignalMessage("come_back", 0, key=cy.me.key))
    network.settle()
    assert "a signal with a false signature" in ann.notices
    assert [each for each in ann.updates if isinstance(each, Signalled)] == [(2, "go_on", 0)]
