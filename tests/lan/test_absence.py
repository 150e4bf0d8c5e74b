"""Waiting for a player, and going on without one."""

import pytest

from engine import Choice, Player, Refusal, Setup
from fool_tui.lan.log.dice import share_of
from fool_tui.lan.log.events import Evidence, sign_event
from fool_tui.lan.log.ledger import Draft
from fool_tui.lan.log.seats import HandOver, next_branch, sign_vote
from fool_tui.storage.errors import SaveError
from fool_tui.table.updates import SaveFailed
from tests.support.lan_audit import audit
from tests.support.lan_network import Network
from tests.support.waiting import as_long_as


def agree(network, seats, *nodes):
    for node in nodes:
        for seat in seats:
            node.peer.agree_to_hand_over(seat)
        network.settle()


def vote_of(node, seats):
    branch = next_branch(node.peer.ledger.terms, node.peer.ledger.point, seats, ())
    return sign_vote(node.me, branch, share_of(node.me, branch, 0))


def lone_hand_over(node, seats):
    return HandOver(seats, [vote_of(node, seats)])


def finished(*nodes):
    games = {(tuple(node.history.events), node.history.state.winner) for node in nodes}
    proven = all(audit(node.store.recording) == (node.history.count, None) for node in nodes)
    return proven and len(games) == 1 and games.pop()[1] is not None


@pytest.mark.parametrize("restarts", ["Bob", "Ann and Bob"])
def test_moving_while_another_player_is_away_doesnt_jam(restarts):
    network = Network(2, linked=False)
    ann, bob = network
    network.kill(bob)
    ann.play()
    assert (ann.history.count, ann.peer.notices.view.holding_up) == (0, {1})
    if "Ann" in restarts:
        ann.start()
    bob.start()
    network.heal()
    assert bob.history.count == (0 if "Ann" in restarts else 1)
    network.play()
    assert finished(ann, bob)


def test_a_peer_is_dropped_and_rejoins_after_every_event_and_misses_none():
    network = Network(3, seed=2)
    ann, bob, cy = network
    for _ in as_long_as(lambda: ann.history.state.question):
        count = ann.history.count
        for node in network:
            if node.history.count == count == ann.history.count:
                node.play()
        dropped = network.nodes[count % 3]
        for other in network:
            network.cut(dropped, other)
        network.heal()
    assert finished(ann, bob, cy)
    shown = [update.number for update in cy.updates if hasattr(update, "step")]
    assert shown == list(range(1, cy.history.count + 1))


def test_events_shares_and_presence_pass_along_a_chain_without_waiting_for_a_beat():
    network = Network(5, spectators=["Sue"], linked=False)
    for pair in zip(network.nodes, network.nodes[1:], strict=False):
        network.link(*pair)
    network.settle()
    assert [node.peer.notices.view.absent for node in network] == [set()] * 6
    assert network.nodes[0].peer.notices.view.watchers == ("Sue",)
    network.cut(*network.nodes[2:4])
    network.settle()
    assert network.nodes[0].peer.notices.view.absent == {3, 4}
    network.link(*network.nodes[2:4])
    network.settle()
    network.play()
    assert finished(*network)


def test_a_hand_over_needs_all_who_remain_and_covers_all_who_are_away():
    network = Network(4, spectators=["Sue"])
    ann, bob, cy, dee, sue = network
    with pytest.raises(Refusal, match="who is away"):
        bob.peer.agree_to_hand_over(0)
    for node in (ann, dee):
        network.kill(node)
    network.settle()
    with pytest.raises(Refusal, match="only those who play"):
        sue.peer.agree_to_hand_over(0)
    agree(network, [0, 3], bob)
    agree(network, [0], cy)
    assert "The game needs Dee too" in cy.notices
    assert not bob.store.recording.hand_overs
    agree(network, [3], cy)
    network.play()
    assert finished(bob, cy, sue)
    assert [each[:2] for each in sue.store.recording.hand_overs] == [(0, 0), (0, 3)]


def test_an_agreement_lapses_when_the_player_is_back():
    network = Network(3)
    ann, bob, cy = network
    for voter in (ann, bob):
        network.kill(cy)
        network.settle()
        agree(network, [2], voter)
        cy.start()
        network.heal()
    network.play()
    assert finished(ann, bob, cy)
    assert not ann.store.recording.hand_overs


def test_after_a_hand_over_no_share_that_was_seen_before_counts():
    network = Network(3)
    ann, bob, cy = network
    network.kill(cy)
    network.settle()
    agree(network, [2], ann, bob)
    ann.play()
    shares = ann.peer.ledger.entries[-1].proof.shares
    assert len(shares) == 64
    assert not any(share_of(node.me, b"", n) in shares for node in network for n in range(4))


def test_an_old_hand_over_cant_undo_a_throw():
    network = Network(3)
    ann, bob, cy = network
    network.kill(cy)
    network.settle()
    agree(network, [2], ann)
    votes = [ann.peer.signer.vote(), vote_of(bob, [2])]
    cy.start()
    network.heal()
    network.play(lambda: ann.history.count == 2)
    network.offer(bob, ann, HandOver([2], votes), after=0)
    network.settle()
    assert (ann.history.count, ann.store.recording.hand_overs) == (2, [])
    assert ann.peer.replication.branch_to_watch is None


@pytest.mark.parametrize("people", [2, 3])
def test_one_player_cant_take_the_game_from_present_ones(people):
    network = Network(people, spectators=["Sue"])
    ann, *honest = network
    entry = lone_hand_over(ann, list(range(1, people)))
    for node in honest:
        network.offer(ann, node, entry, after=0)
    network.settle()
    for node in honest:
        assert "Ann went on without" in node.notices
        assert node.peer.replication.branch_to_watch is None
        assert not node.store.recording.hand_overs
        assert node.peer.neighbours.absent == {0}
    agree(network, [0], *honest[:-1])
    network.kill(ann)
    network.play()
    assert finished(*honest)


def test_a_hand_over_without_everyones_signature_is_refused():
    network = Network(3)
    ann, bob, _ = network
    entry = lone_hand_over(ann, [2])
    for votes in (entry.votes, entry.votes * 2):
        network.heal()
        network.offer(ann, bob, HandOver([2], votes), after=0)
        network.settle()
    assert "needs the signatures of all who remain" in bob.notices
    assert "Bob didn't sign the hand-over" in bob.notices
    assert not bob.store.recording.hand_overs


def test_two_sides_of_a_partition_get_two_games_and_no_conflict():
    network = Network(4)
    ann, bob, cy, dee = network
    network.play(lambda: ann.history.count == 3)
    for pair in [(near, far) for near in (ann, bob) for far in (cy, dee)]:
        network.cut(*pair)
    network.settle()
    agree(network, [2, 3], ann, bob)
    agree(network, [0, 1], cy, dee)
    network.play(lambda: ann.history.count >= 8)
    network.heal()
    assert "Cy and Dee went on without you after 3 moves" in ann.notices
    assert "Ann and Bob went on without you after 3 moves" in dee.notices
    assert not any(node.peer.replication.branch_to_watch for node in network)
    network.play()
    assert finished(ann, bob)
    assert finished(cy, dee)
    assert ann.peer.ledger.point.branch != cy.peer.ledger.point.branch


def test_one_who_returns_with_an_event_of_their_own_is_told_and_keeps_it():
    network = Network(2)
    ann, bob = network
    network.cut(ann, bob)
    ann.play()
    agree(network, [0], bob)
    network.heal()
    assert "Bob went on without you after 0 moves" in ann.notices
    assert ann.history.count == 1
    assert [record["type"] for record in ann.peer.replication.branch_to_watch] == ["hand_over"]


def test_one_whose_seat_has_gone_to_a_bot_cant_stop_the_game():
    network = Network(2, linked=False)
    ann, bob = network
    agree(network, [1], ann)
    ledger = bob.peer.ledger
    twice = [sign_event(bob.me, ledger.terms, ledger.point, Choice(1, each)) for each in "ab"]
    network.link(ann, bob)
    network.end(bob, ann).send(Evidence(0, ledger.point.head, twice))
    network.settle()
    assert ann.peer.stopped is None


def test_the_first_person_still_seated_writes_for_the_bots():
    network = Network(Setup([Player("Page", bot="casual"), Player("Ann"), Player("Bob")]))
    ann, bob = network
    assert (ann.peer.signer.is_writer, bob.peer.signer.is_writer) == (True, False)
    network.kill(ann)
    assert bob.peer.notices.view.holding_up == {1}
    agree(network, [1], bob)
    assert bob.peer.signer.is_writer


class FillingDisk(Draft):
    room = 10**6

    def append(self, record):
        if self.room == 0:
            raise SaveError("no space left")
        self.room -= 1
        super().append(record)


@pytest.mark.parametrize("seat", [0, 1])
def test_a_full_disk_holds_the_game_and_nothing_unsaved_is_shown_or_sent(seat):
    network = Network(2, store=FillingDisk)
    ann, full = network.nodes[0], network.nodes[seat]
    full.store.room = 0
    ann.play()
    network.beat(2)
    assert full.updates.count(SaveFailed("no space left")) == 1
    assert [node.history.count for node in network] == [seat, 0]
    full.store.room = 10**6
    full.peer.retry()
    network.heal()
    network.play()
    assert finished(*network)


def test_a_hand_over_that_a_crash_cut_short_is_finished_on_restart():
    network = Network(3, store=FillingDisk, linked=False)
    ann = network.nodes[0]
    ann.store.room = 1
    agree(network, [1, 2], ann)
    assert len(ann.store.recording.hand_overs) == 1
    ann.start()
    assert len(ann.store.recording.hand_overs) == 2
    network.play()
    assert finished(ann)


def test_one_who_has_lost_their_seat_has_lost_their_vote_too():
    network = Network(3, spectators=["Sue"], linked=False)
    ann, bob, _, sue = network
    network.link(bob, sue)
    network.link(ann, bob)
    ann.peer.resign()
    network.settle()
    network.cut(ann, bob)
    agree(network, [1], ann)
    agree(network, [0, 2], bob)
    network.link(ann, sue)
    network.beat(2)
    assert (ann.peer.signer.seat, ann.peer.signer.gives_up) == (None, ())
    assert ann.peer.ledger.point.head == bob.peer.ledger.point.head
