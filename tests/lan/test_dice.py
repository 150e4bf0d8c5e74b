"""Nobody can steer a throw, or know it too soon."""

from collections import Counter
from itertools import product

import msgpack
import pytest

from engine import Player, Setup, Throw
from fool_tui.lan.log import dice
from fool_tui.lan.log.dice import faces_from, share_before, share_of
from fool_tui.lan.peer import signer
from tests.support.lan_network import NAMES, Network, identity

THROWS = 7200
# Chi-squared with 35 degrees of freedom is above this once in 10,000 fair samples.
CRITICAL = 74.9


def unevenness(throws):
    counts, expected = Counter(throws), len(throws) / 36
    pairs = product(range(1, 7), repeat=2)
    assert set(counts) <= set(product(range(1, 7), repeat=2))
    return sum((counts[pair] - expected) ** 2 / expected for pair in pairs)


def honest_shares(name):
    me = identity(name)
    return [share_of(me, b"", throw) for throw in range(1, THROWS + 1)]


def test_pairs_of_faces_are_uniform():
    shares = zip(*map(honest_shares, NAMES), strict=True)
    assert unevenness([faces_from(each, 2) for each in shares]) < CRITICAL


@pytest.mark.parametrize("honest", range(6))
def test_they_stay_so_when_all_players_but_one_fix_their_shares(honest):
    fixed = [bytes(32)] * 5
    throws = [faces_from([*fixed[:honest], s, *fixed[honest:]], 2) for s in honest_shares("Ann")]
    assert unevenness(throws) < CRITICAL


def test_and_when_they_all_copy_the_honest_share():
    assert unevenness([faces_from([share] * 6, 2) for share in honest_shares("Bob")]) < CRITICAL


def test_the_measure_would_notice_loaded_dice():
    throws = [faces_from([share], 2) for share in honest_shares("Cy")]
    assert unevenness([(6, 6)] * 150 + throws[150:]) > CRITICAL


def test_no_face_has_more_bytes_than_another(monkeypatch):
    monkeypatch.setattr(dice, "_stream", lambda shares: iter(range(255, -1, -1)))
    assert Counter(faces_from([], 1000)) == dict.fromkeys(range(1, 7), 42)


def test_a_copied_commitment_is_not_opened_by_the_share_that_it_was_copied_from():
    ann, bob = identity("Ann"), identity("Bob")
    assert share_before(ann.key, share_of(ann, b"", 1)) == share_of(ann, b"", 0)
    assert share_before(bob.key, share_of(ann, b"", 1)) != share_of(ann, b"", 0)


def test_a_share_leaves_only_when_its_throw_is_asked_and_the_throwers_only_with_the_throw():
    players = [Player("Ann"), Player("Page", bot="random"), Player("Bob"), Player("Cy")]
    network = Network(Setup(players), seed=5, linked=False)
    checked = Counter()

    def tap(end, message):
        node, sent = end.node, msgpack.packb(message)
        question, thrown = node.history.state.question, node.peer.ledger.point.throws
        writer = question and (0 if question.seat == 1 else question.seat)
        is_due = question and question.dice and node.name != players[writer].name
        for throw in range(thrown + 1 + bool(is_due), thrown + 4):
            assert share_of(node.me, b"", throw) not in sent
        checked[question and question.kind, bool(is_due)] += 1

    network.tap = tap
    network.heal()
    network.play()
    assert network.nodes[0].history.state.winner is not None
    assert checked.keys() >= {("choice", False), ("roll", False), ("roll", True)}


def test_a_throw_waits_for_no_round_trip():
    network = Network(6)
    ann = network.nodes[0]
    ann.play()
    assert isinstance(ann.history.events[0], Throw)
    sent = []
    network.tap = lambda end, message: sent.append(message["type"])
    network.settle()
    assert [node.history.count for node in network] == [1] * 6
    assert "entries" not in sent  # nobody had to pass it on


def test_the_game_stops_when_the_shares_run_out(monkeypatch):
    monkeypatch.setattr(signer, "MAX_THROWS", 3)
    network = Network(2)
    network.play()
    for node in network:
        assert node.peer.ledger.point.throws == 3
        assert "reached the limit" in node.peer.stopped
