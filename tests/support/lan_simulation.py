"""A seeded game under delay, duplication, cuts, stalls, partitions and restarts."""

from collections import Counter
from functools import lru_cache
from itertools import combinations
from random import Random
from unittest import mock

from engine import Player, Setup
from fool_tui.lan.log import events
from fool_tui.lan.log.ledger import Draft
from fool_tui.lan.peer import messages
from fool_tui.table.roster import Roster
from tests.support.lan_audit import audit
from tests.support.lan_network import NAMES, Network

LONGEST = 20_000  # simulated seconds
_FAULTS = ("cut", "stall", "partition", "crash")


def random_setup(seed, shortest_start):
    """Two to six people by turns, with bots and head starts by chance."""
    rng = Random(seed)
    people = 2 + seed % 5
    levels = [None] * people + rng.choices(["random", "casual"], k=rng.randint(0, 6 - people) // 2)
    rng.shuffle(levels)
    start = rng.choice([shortest_start, 60, 70])
    return Setup([Player(n, bot=bot, start=start) for n, bot in zip(NAMES, levels, strict=False)])


class Storm(Network):
    """A peer crashes at every event number, and other faults come at random, for a while.

    With `hand_overs`, players also give up on absent ones, so the game may branch.
    """

    duplication = 0.05

    def __init__(self, seed, hand_overs=False, shortest_start=1, setup=None, **terms):
        spectators = ["Sue"] * (seed % 3 == 0)
        setup = setup or random_setup(seed, shortest_start)
        super().__init__(setup, seed, spectators, linked=False, **terms)
        self.tally = Counter()
        self._hand_overs = hand_overs
        self._calm_at = self.rng.uniform(50, 400)
        self._events = {}  # by the head before them, as first shown
        self._seen = Counter()
        self._barred = Counter()
        for node in self:
            self._every(1, self._beat, node)
            self._every(0.3, self._act, node)
        self._every(0.5, self._dial)
        self._every(3, self._fault)

    def run(self):
        # Checking a signature is pure, and each restart checks all of them again.
        signed_by = lru_cache(None)(events.signed_by)
        with (
            mock.patch.object(events, "signed_by", signed_by),
            mock.patch.object(messages, "signed_by", signed_by),
        ):
            while not all(self._is_done(node) for node in self):
                for _ in range(50):
                    self.step()
                assert self.now < LONGEST, "the game never ended"
            for node in self:
                assert audit(node.store.recording) == (node.history.count, None)
                assert "Dropped" not in node.notices, node.notices
        games = {node.peer.ledger.point.head for node in self if node.peer.signer.seat is not None}
        assert self._hand_overs or len({tuple(node.history.events) for node in self}) == 1
        self.tally.update(events=self.nodes[0].history.count, games=len(games))
        self.tally["hand-overs"] = max(len(node.store.recording.hand_overs) for node in self)
        return self.tally

    def delay(self):
        return self.rng.expovariate(2 if self.rng.random() < 0.05 else 50)

    def shown(self, node, update):
        event, ledger = update.step.event, node.peer.ledger
        assert node.history.steps[update.number].event == event, "shown before it was stored"
        assert self._events.setdefault(ledger.points[-2].head, event) == event, "logs diverge"
        is_first = update.number > max(self._seen.values(), default=0)
        self._seen[node] = update.number
        if is_first:
            self.at(self.now, self._crash_after_event, node)

    def _is_done(self, node):
        # A spectator's side of a branch may be left with no player.
        stranded = self._hand_overs and node.peer and node.peer.signer.seat is None
        return node.peer and (stranded or not node.peer.ledger.question)

    def _every(self, seconds, action, *arguments):
        def again():
            action(*arguments)
            self.at(self.now + seconds * self.rng.uniform(0.5, 1.5), again)

        self.at(self.now, again)

    def _beat(self, node):
        if node.peer:
            node.peer.beat()

    def _play(self, node):
        node.play()

    def _act(self, node):
        self._play(node)
        if not (self._hand_overs and (peer := node.peer)):
            return
        if peer.signer.seat is not None and peer.ledger.question and self.rng.random() < 0.05:
            for seat in peer.neighbours.absent:
                if peer.ledger.question:  # one who has resigned may end the game with a vote
                    peer.agree_to_hand_over(seat)
        if records := peer.replication.branch_to_watch:
            self.kill(node)
            node.store = Draft(node.store.recording.records[0], records)
            node.start()
            self._seen[node] = 0

    def _dial(self):
        for pair in combinations(self.nodes, 2):
            if not self._barred[frozenset(pair)] and self.rng.random() < 0.7:
                self.link(*pair)

    def _fault(self):
        if self.now > self._calm_at:
            return
        kind, (one, other) = self.rng.choice(_FAULTS), self.rng.sample(self.nodes, 2)
        if kind == "crash":
            self._crash(one)
            return
        self.tally[kind] += 1
        side = [n for n in self if n is one or (n is not other and self.rng.random() < 0.5)]
        across = [(a, b) for a in side for b in self if b not in side]
        seconds = self.rng.uniform(0.5, 8)
        for pair in across if kind == "partition" else [(one, other)]:
            self._barred[frozenset(pair)] += 1
            self.at(self.now + seconds, self._barred.subtract, [frozenset(pair)])
            if kind == "stall" and (end := self.links.get(pair)):
                end.open = False  # it hears and says nothing, and neither peer knows yet
                self.at(self.now + 5, self._close_both, end)
            else:
                self.cut(*pair)

    def _close_both(self, end):
        end.close()
        end.other.close()

    def _crash_after_event(self, writer):
        """Half the time it is the writer, before anything that it sent has arrived."""
        running = [node for node in self if node.peer] or [writer]
        self._crash(writer if writer.peer and self.rng.random() < 0.5 else self.rng.choice(running))

    def _crash(self, node):
        if node.peer:
            self.tally["crash"] += 1
            self.kill(node)
            self.at(self.now + self.rng.expovariate(2), self._restart, node)

    def _restart(self, node):
        node.start()
        assert node.history.count >= self._seen[node], "a shown event was lost"


class NightStorm(Storm):
    """The same, while clocks run out and people resign, alone and at once."""

    def __init__(self, *arguments, staying=None, **terms):
        """If the seats that are `staying` are given, all the others soon resign."""
        self._revealed, self._staying = set(), staying
        super().__init__(*arguments, clock=60, **terms)
        self._quitting = self.rng.choice([0, 0.003, 0.02, 0.1])

    def run(self):
        tally, games = super().run(), {}
        for node in self:
            recording = node.store.recording
            backed_out = {
                seat for seat in recording.resigned if recording.result.seats[seat].backed_out
            }
            facts = (recording.timed_out, recording.outcome, recording.score, backed_out)
            assert games.setdefault(node.peer.ledger.point.head, facts) == facts, "results diverge"
            if not self._hand_overs:
                assert recording.seat_changes == self.nodes[0].store.recording.seat_changes
                self._check_no_throw_was_replaced(node.peer.ledger)
        assert self._hand_overs or len(games) == 1
        first = self.nodes[0].store.recording
        tally.update(timeouts=len(first.timed_out), resignations=len(first.resigned))
        tally.update([f"ended by {first.outcome}"] if first.outcome else [])
        return tally

    def tap(self, end, message):
        if message["type"] == "have":
            shown = (seat for seat, share in enumerate(message["shares"]) if share)
            self._revealed.update((message["head"], seat) for seat in shown)

    def _check_no_throw_was_replaced(self, ledger):
        for point, entry in zip(ledger.points, ledger.entries, strict=False):
            for seat in getattr(entry, "seats", ()):
                assert (point.head, seat) not in self._revealed, "a resignation gave a re-roll"

    def _play(self, node):
        peer, chance = node.peer, self.rng.random()
        if peer and peer.ledger.question and (seat := peer.signer.seat) is not None:
            is_last = node.store.recording.resigned == peer.ledger.terms.stakes.keys() - {seat}
            quitting, winning = self._quitting, 0.1
            if self._staying is not None:
                quitting, winning = 0 if seat in self._staying else 0.3, 1
            if chance < quitting:
                peer.resign()
            elif is_last and chance < winning and seat not in peer.signer.resigning:
                peer.take_win()
        node.play(timed_out=self.rng.random() < 0.2)


def evening(seed, hand_overs=False, shortest_start=1):
    """A stormy game, whose rematch each peer must work out alike. Every fourth one is played."""
    first = NightStorm(seed, hand_overs, shortest_start)
    tally = first.run()
    finished = [node.store.recording for node in first if node.store.recording.outcome]
    roster, *others = map(Roster.rematch, finished)
    assert hand_overs or all(each == roster for each in others), "rematches diverge"
    if seed % 4:
        return tally
    second = NightStorm(seed + 3 * 10**6, hand_overs, setup=roster.setup(), series=roster.series)
    return tally + second.run() + Counter(rematches=1)
