"""Each way to cheat is refused, and whoever signed it is named."""

import copy

import msgpack
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine import Choice, Player, Refusal, Setup, Throw
from fool_tui.lan.log.dice import faces_from, share_of
from fool_tui.lan.log.events import Evidence, sign_event
from fool_tui.storage.records import plain
from fool_tui.table.updates import Said, Stopped
from tests.support.lan_audit import audit
from tests.support.lan_network import Network, identity
from tests.support.waiting import as_long_as


def signed(node, event, shares=(), by=None):
    ledger = node.peer.ledger
    return plain(sign_event(by or node.me, ledger.terms, ledger.point, event, shares))


def at_a_choice(people=3):
    network = Network(people, seed=1)
    network.play(lambda: (q := network.nodes[0].history.state.question) is None or q.options)
    question = network.nodes[0].history.state.question
    chooser = network.nodes[question.seat]
    versions = [signed(chooser, Choice(question.seat, option)) for option in question.options[:2]]
    return network, chooser, [node for node in network if node is not chooser], versions


def cheats(ann, bob, cy):
    shares = [share_of(node.me, b"", 1) for node in (ann, bob, cy)]
    faces = faces_from(shares, 2)
    others = (faces[0] % 6 + 1, faces[1])
    invented = [bytes(32), *shares[1:]]
    return {
        "out of turn": (bob, signed(bob, Throw(1, faces), shares)),
        "for another's seat": (bob, signed(bob, Throw(0, faces), shares)),
        "against the rules": (ann, signed(ann, Choice(0, "Bob"))),
        "three dice": (ann, signed(ann, Throw(0, (*faces, 1)), shares)),
        "other faces": (ann, signed(ann, Throw(0, others), shares)),
        "another share": (ann, signed(ann, Throw(0, faces_from(invented, 2)), invented)),
        "a share left out": (ann, signed(ann, Throw(0, faces_from(shares[:2], 2)), shares[:2])),
        "a stranger's key": (bob, signed(bob, Throw(0, faces), shares, by=identity("Zed"))),
        "changed on the way": (bob, signed(ann, Throw(0, faces), shares) | {"faces": [*others]}),
        "unsigned": (ann, {"type": "throw", "seat": 0, "faces": [*faces]}),
        "a take-back": (ann, {"type": "take_back", "to": 0}),
    }


@pytest.mark.parametrize(
    ("cheat", "told"),
    [
        ("out of turn", "Bob signed it, but it is for Ann to answer"),
        ("for another's seat", "Bob signed it, but only Ann may sign"),
        ("against the rules", "Ann signed it, but Ann must throw"),
        ("three dice", "Ann signed it, but this throw takes two dice"),
        ("other faces", "Ann signed it, but its dice are invented"),
        ("another share", "Ann signed it, but its dice are invented"),
        ("a share left out", "Ann signed it, but a throw takes one share from each"),
        ("a stranger's key", "link to Bob: event 1 was refused: its signature is no player's"),
        ("changed on the way", "link to Bob: event 1 was refused: its signature is no player's"),
        ("unsigned", "link to Ann: 'entries[0].proof' is missing"),
        ("a take-back", "link to Ann: 'entries[0].type' can't be 'take_back'"),
    ],
)
def test_a_bad_event_is_refused_and_the_game_goes_on(cheat, told):
    network = Network(3)
    cy = network.nodes[2]
    sender, entry = cheats(*network)[cheat]
    network.offer(sender, cy, entry)
    network.settle()
    assert told in cy.notices
    assert cy.history.count == 0
    assert not network.end(cy, sender).open
    network.play(lambda: cy.history.count == 5)
    assert cy.history.count == 5


def test_nobody_can_answer_for_another_or_twice_or_amiss():
    network, chooser, (other, _), _ = at_a_choice()
    with pytest.raises(Refusal, match=f"it is for {chooser.name}"):
        other.peer.answer(None)
    for answer in (None, "Nobody"):
        with pytest.raises(Refusal, match="not an option"):
            chooser.peer.answer(answer)
    network = Network(2, linked=False)
    network.nodes[0].peer.answer(None)
    with pytest.raises(Refusal, match="you have answered"):
        network.nodes[0].peer.answer(None)


@pytest.mark.parametrize("events_between", [0, 1])
def test_two_versions_stop_the_game_for_everyone_and_name_the_signer(events_between):
    network, cheat, (one, other, absent), versions = at_a_choice(4)
    network.kill(absent)
    network.cut(one, other)
    for node, version in zip((one, other), versions, strict=True):
        network.end(node, cheat).send = lambda message: None  # it hears nothing of its own lie
        network.offer(cheat, node, version)
    network.settle()
    network.kill(cheat)
    for _ in range(events_between):
        one.play()
    assert one.history.events != other.history.events
    absent.start()
    network.heal()
    accusation = f"{cheat.name} signed two versions of one event"
    for node in (one, other, absent):
        assert Stopped(f"{accusation}, so the game is stopped") in node.updates
        assert audit(node.store.recording) == (node.history.count, accusation)
        node.start()
        assert accusation in node.peer.stopped


def test_an_honest_player_cant_be_framed():
    network, chooser, (liar, judge), (first, second) = at_a_choice()
    point = liar.peer.ledger.point
    by_liar = signed(liar, Choice(second["seat"], second["option"]))
    for pair in [(first, first), (first, by_liar), (first, first | {"option": second["option"]})]:
        network.heal()
        network.end(liar, judge).send(Evidence(point.count, point.head, pair))
        network.settle()
        assert judge.peer.stopped is None
    assert f"link to {liar.name}: the evidence doesn't show" in judge.notices
    assert chooser.name not in judge.notices


def test_an_old_copy_of_the_file_doesnt_make_an_honest_player_sign_twice():
    network, chooser, others, _ = at_a_choice()
    options, old = chooser.history.state.question.options, copy.deepcopy(chooser.store)
    chooser.peer.answer(options[0])
    network.settle()
    network.kill(chooser)
    chooser.store = old
    chooser.start()
    chooser.peer.answer(options[1])
    network.heal()
    assert chooser.history.events == others[0].history.events
    assert not any(node.peer.stopped for node in network)


def test_a_bot_decides_the_same_after_a_restart():
    bots = [Player(name, bot="random") for name in ("Page", "Knight", "Queen")]
    games = []
    for _ in range(2):
        network = Network(Setup([Player("Ann"), *bots]))
        (ann,) = network
        for _ in as_long_as(lambda ann=ann: ann.history.state.question):
            if games:
                ann.peer = type(ann.peer)(ann.me, ann.name, ann.peer.ledger, ann.updates.append)
            ann.play()
        games.append(ann.history.events)
    assert games[0] == games[1]
    assert any(isinstance(event, Choice) and event.seat for event in games[0])


def test_a_false_share_is_refused_and_a_withheld_one_is_named():
    network = Network(2, linked=False)
    ann, bob = network
    bob.peer.signer.shares.clear()
    network.heal()
    ann.play()
    assert not ann.peer.notices.view.holding_up
    network.beat(3)
    assert ann.peer.notices.view.holding_up == {1}
    assert "The dice are waiting to hear from Bob" in ann.notices
    bob.peer.signer.shares[1] = bytes(32)
    network.beat()
    assert "link to Bob: a share that nobody committed to" in ann.notices
    assert ann.history.count == 0


def test_chat_cant_be_forged_repeated_or_flooded():
    network = Network(3, spectators=["Sue"])
    ann, bob, cy, sue = network
    sent = []
    network.tap = lambda end, message: sent.append(message)
    network.cut(ann, cy)
    ann.peer.say("[red]hello")
    line = sent[-1]
    sue.peer.chat._name = "Ann"
    sue.peer.say("I resign")
    network.settle()
    network.end(bob, cy).send(line)
    network.end(bob, cy).send(line | {"text": "I resign"})
    network.settle()
    heard = {update for update in cy.updates if isinstance(update, Said)}
    assert heard == {Said("Ann", "[red]hello"), Said("Ann (watching)", "I resign")}
    assert cy.updates.count(Said("Ann", "[red]hello")) == 1
    assert "link to Bob: a chat line with a false signature" in cy.notices

    for _ in range(200):
        bob.peer.say("more")
    network.settle()
    assert 20 <= ann.updates.count(Said("Bob", "more")) <= 41


def test_chat_reaches_a_player_who_was_away_once_and_no_spectator_who_came_later():
    network = Network(3, spectators=["Sue"])
    ann, bob, cy, sue = network
    for node in (cy, sue):
        network.kill(node)
    lines = [Said("Ann", f"line {number}") for number in range(100)]
    for line in lines:
        ann.peer.say(line.text)
        network.beat()
    network.kill(ann)
    for node in (cy, sue):
        node.start()
    for _ in range(2):
        network.cut(bob, cy)
        network.link(bob, cy)
        network.settle()
    network.heal()
    assert [update for update in cy.updates if isinstance(update, Said)] == lines
    assert not any(isinstance(update, Said) for update in sue.updates)


def test_a_card_cant_be_forged():
    network = Network(3)
    ann, bob, cy = network
    card = plain(ann.peer.neighbours.cards[0])
    network.end(bob, cy).send(card | {"serial": card["serial"] + 1, "links": []})
    network.settle()
    assert "link to Bob: a card that Ann didn't sign" in cy.notices


def test_forged_cards_dont_use_up_a_players_allowance():
    network = Network(3, spectators=["Sue"])
    ann, bob, cy, sue = network
    card = plain(ann.peer.neighbours.cards[0])
    network.delay = lambda: 0
    for _ in range(100):
        network.link(sue, bob)
        network.end(sue, bob).send(card | {"serial": card["serial"] + 1000})
        network.settle()
    network.kill(cy)
    network.settle()
    assert bob.peer.neighbours.absent == {2}


def every_kind_of_message():
    network, chooser, _, versions = at_a_choice()
    point = chooser.peer.ledger.point
    kinds = {"evidence": plain(Evidence(point.count, point.head, versions))}
    network = Network(3, linked=False)
    network.tap = lambda end, message: kinds.update({message["type"]: message})
    network.heal()
    ann, bob, _ = network
    ann.peer.say("hello")
    ann.play()
    kinds["throw"] = kinds["entries"]
    ann.peer.signal("go_on")
    ann.peer.resign()
    network.cut(ann, bob)
    network.link(ann, bob)
    network = Network(3, linked=False)
    ann, bob, _ = network
    network.tap = lambda end, message: kinds.update({message["type"]: message})
    network.link(ann, bob)
    network.settle()
    for node in (ann, bob):
        node.peer.agree_to_hand_over(2)
    network.settle()
    return list(kinds.values())


def places_in(value):
    children = value.items() if isinstance(value, dict) else ()
    for key, child in enumerate(value) if isinstance(value, list) else children:
        yield value, key
        yield from places_in(child)


ODD = [None, True, -1, 0, 5, 2**64 - 1, 1.5, "", "\x1b[2J", "x" * 999, b"", bytes(32), [], [[]], {}]


def test_no_malformed_message_raises_or_reaches_the_screen():
    messages = every_kind_of_message()
    assert len(messages) == 9

    @settings(max_examples=400)
    @given(st.sampled_from(messages), st.data())
    def check(message, data):
        message = msgpack.unpackb(msgpack.packb(message))
        places = [place for place in places_in(message) if place != (message, "type")]
        parent, key = places[data.draw(st.integers(0, len(places) - 1))]
        if data.draw(st.booleans()):
            parent[key] = data.draw(st.sampled_from(ODD))
        else:
            del parent[key]
        network = Network(3, linked=False)
        ann, bob, _ = network
        network.link(ann, bob)
        network.settle()
        bob.peer.receive(network.end(bob, ann), message)
        assert bob.notices.isprintable()
        assert audit(bob.store.recording) == (bob.history.count, None)

    check()
