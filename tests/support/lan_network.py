"""Real peers on a network in memory, with a clock of its own and seeded delays."""

import heapq
from itertools import combinations, count
from random import Random

from engine import Player, Setup, make_bot
from fool_tui.lan.log.dice import share_of
from fool_tui.lan.log.keys import Identity
from fool_tui.lan.log.ledger import Draft, Ledger
from fool_tui.lan.log.terms import LOG_VERSION, Stake, lan_header
from fool_tui.lan.net.handshake import Admit
from fool_tui.lan.net.wire import Wire
from fool_tui.lan.peer.peer import Peer
from fool_tui.storage.records import pack_header, plain
from fool_tui.table.updates import Appended, Notice
from tests.support.waiting import as_long_as

NAMES = ("Ann", "Bob", "Cy", "Dee", "Eve", "Flo")


def identity(name, seed=0):
    return Identity(Random(f"{name} {seed}").randbytes(32))


def first_record(setup, seed=0, hints=False, log=LOG_VERSION, **terms):
    people = {seat: identity(p.name, seed) for seat, p in enumerate(setup.players) if not p.bot}
    stakes = {seat: Stake(me.key, share_of(me, b"", 0)) for seat, me in people.items()}
    record = pack_header(lan_header(setup, stakes, hints, **terms))
    return record | {"id": "test", "started": 0, "lan": record["lan"] | {"protocol": log}}


class End:
    """One end of a link. Messages go through the real codec, and arrive in order."""

    def __init__(self, network, node, far):
        self.network, self.node = network, node
        self.key, self.name = far.me.key, far.name
        self.open = True
        self.wire = Wire()
        self.wire.seal(bytes(32), bytes(32))
        self._busy_until = 0
        self.wire.feed(self.wire.pack(Admit()))  # which ends the handshake's smaller limit
        self.wire.read()

    def send(self, message):
        network = self.network
        network.tap(self, plain(message))
        if self.open:
            self._busy_until = max(self._busy_until, network.now + network.delay())
            network.at(self._busy_until, self.other.arrive, self.wire.pack(message))

    def arrive(self, data):
        if self.open:
            self.wire.feed(data)
            self.deliver(message := self.wire.read())
            if self.network.rng.random() < self.network.duplication:
                self.network.at(self.network.now + self.network.delay(), self.deliver, message)

    def deliver(self, message):
        if self.open:
            self.node.peer.receive(self, message)

    def allow(self, messages):
        pass

    def hang_up(self, reason):
        self.open = False
        self.network.at(self._busy_until, self.other.close)

    def close(self):
        """Whatever is on its way to this end is lost."""
        self.open = False
        if self.node.peer:
            self.node.peer.link_down(self)


class Node:
    """A machine: its store outlives its peer."""

    def __init__(self, network, name, me, store):
        self.network, self.name, self.me, self.store = network, name, me, store
        self.updates = []
        self.start()

    def start(self):
        network = self.network
        self.store = type(self.store)(
            self.store.recording.records[0], self.store.recording.records[1:]
        )
        serial = network.rng.randrange(10**6)  # a clock may have been set back
        self.peer = Peer(
            self.me, self.name, Ledger(self.store), self._hear, serial, lambda: network.now
        )

    def _hear(self, update):
        self.updates.append(update)
        if isinstance(update, Appended):
            self.network.shown(self, update)

    @property
    def history(self):
        return self.store.recording.history

    @property
    def notices(self):
        return " ".join(update.text for update in self.updates if isinstance(update, Notice))

    @property
    def is_asked(self):
        peer = self.peer
        mine = peer and (question := peer.ledger.question) and question.seat == peer.signer.seat
        return bool(mine and not peer.signer.answered and not peer.stopped)

    def play(self, timed_out=False):
        if self.is_asked:
            options = self.history.state.question.options
            self.peer.answer(self.network.rng.choice(options) if options else None, timed_out)
        elif self.peer and self.peer.signer.is_writer and not self.peer.stopped:
            state, signer = self.history.state, self.peer.signer
            level = self.store.recording.bot_level(state.question.seat)
            if level and not signer.answered:
                options = state.question.options
                self.peer.answer(
                    make_bot(level).decide(state, signer.chance()) if options else None
                )


class Network:
    """Iterating gives the nodes, the people's first."""

    duplication = 0

    def __init__(self, setup=3, seed=0, spectators=(), store=Draft, linked=True, **terms):
        if isinstance(setup, int):
            setup = Setup([Player(name) for name in NAMES[:setup]])
        self.rng, self.now = Random(seed), 0
        self._agenda, self._order = [], count()
        self.links = {}
        first = first_record(setup, seed, **terms)
        names = [*(player.name for player in setup.players if not player.bot), *spectators]
        self.nodes = [Node(self, name, identity(name, seed), store(first)) for name in names]
        if linked:
            self.heal()

    def __iter__(self):
        return iter(self.nodes)

    def delay(self):
        return self.rng.uniform(0.001, 0.01)

    def tap(self, end, message):
        """Sees all that is sent."""

    def shown(self, node, update):
        """Sees every event that a player is shown."""

    def at(self, when, action, *arguments):
        heapq.heappush(self._agenda, (max(when, self.now), next(self._order), action, arguments))

    def step(self):
        self.now, _, action, arguments = heapq.heappop(self._agenda)
        action(*arguments)

    def settle(self):
        for _ in as_long_as(lambda: self._agenda):
            self.step()

    def beat(self, times=1):
        for _ in range(times):
            self.now += 1
            for node in self:
                if node.peer:
                    node.peer.beat()
            self.settle()

    def end(self, near, far):
        return self.links[near, far]

    def offer(self, sender, receiver, entry, after=-1):
        """Send an entry that the sender's own peer would not."""
        point = sender.peer.ledger.points[after]
        message = {"type": "entries", "after": point.count, "head": point.head, "entries": [entry]}
        self.end(sender, receiver).send(message)

    def link(self, one, other):
        old = self.links.get((one, other))
        if one.peer and other.peer and not (old and old.open and old.other.open):
            self.cut(one, other)
            here, there = End(self, one, other), End(self, other, one)
            here.other, there.other = there, here
            self.links[one, other], self.links[other, one] = here, there
            one.peer.link_up(here)
            other.peer.link_up(there)

    def cut(self, one, other):
        if end := self.links.get((one, other)):
            end.close()
            end.other.close()

    def heal(self):
        for pair in combinations(self.nodes, 2):
            self.link(*pair)
        self.settle()

    def kill(self, node):
        node.peer = None
        for other in self:
            self.cut(node, other)

    def play(self, until=lambda: False):
        """Everyone answers, an event at a time, for as long as anyone can."""
        while not until():
            before = [node.history.count for node in self]
            for node in self:
                if not until() and before == [each.history.count for each in self]:
                    node.play()
                    self.settle()
            if before == [node.history.count for node in self]:
                return
