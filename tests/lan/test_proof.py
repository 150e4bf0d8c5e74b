"""`fool verify` and the replays claim no more than a LAN game's file proves."""

import json
import os
import subprocess

import pytest

from engine import Player, Setup, Throw
from fool_tui.cli import main
from fool_tui.lan.log.audit import proof_of
from fool_tui.storage.recording import read_game
from tests.support.files import framed, saved
from tests.support.lan_network import Network
from tests.support.piped import run_fool
from tests.support.terminal import FOOL, Terminal
from tests.support.waiting import PATIENCE

ALONE = "after that the dice rest on Ann alone"


def play_to(network, count):
    """The first node's game, once it has this many events."""
    ann = network.nodes[0]
    network.play(lambda: ann.history.count == count)
    assert ann.history.count == count
    return ann.store.recording


def hand_over_the_last(network):
    *staying, leaving = (node for node in network if node.peer)
    seat = network.nodes.index(leaving)
    network.kill(leaving)
    network.beat(10)
    for node in staying:
        node.peer.agree_to_hand_over(seat)
        network.settle()


def left_alone():
    """Three people for 4 events, two up to event 8, and then Ann alone up to event 12."""
    network = Network(3)
    for count in (4, 8):
        play_to(network, count)
        hand_over_the_last(network)
    game = play_to(network, 12)
    assert isinstance(game.history.events[8], Throw)
    return game.records


@pytest.fixture
def verify(tmp_path, capsys):
    def verify(records):
        path = str(saved(tmp_path / "game.fool", records))
        status = main(["verify", "--json", path])
        report = json.loads(capsys.readouterr().out)
        assert main(["verify", path]) == status == (not report["ok"])
        return report, "".join(capsys.readouterr())

    return verify


def claims(report):
    return tuple(report[key] for key in ("ok", "events", "proven", "proven_events"))


def test_the_proof_ends_at_the_first_throw_with_one_share(verify):
    records = left_alone()
    report, text = verify(records)
    assert claims(report) == (True, 12, False, 8)
    assert report["rests_on"] == "Ann"
    assert f"proven up to event 8; {ALONE}" in text
    assert "verified" not in text

    report, text = verify(records[:-4])  # the second hand-over, and no throw since
    assert claims(report) == (True, 8, True, 8)
    assert "rests_on" not in report
    assert "dice and signatures verified" in text


def test_a_choice_before_the_first_lone_throw_is_counted(verify):
    network = Network(3)
    ann = network.nodes[0]
    network.play(lambda: ann.history.state.question.options)
    asked = ann.history.count
    hand_over_the_last(network)
    hand_over_the_last(network)
    report, _ = verify(play_to(network, asked + 2).records)
    assert claims(report) == (True, asked + 2, False, asked + 1)


@pytest.mark.parametrize("events", [0, 6])
def test_one_person_with_bots_is_never_proven(verify, events):
    setup = Setup([Player("Page", bot="casual"), Player("Ann"), Player("Knight", bot="random")])
    report, text = verify(play_to(Network(setup, spectators=["Sue"]), events).records)
    assert claims(report) == (True, events, False, 0)
    assert "no throw is proven: the dice rest on Ann alone" in text


def test_a_forged_or_damaged_end_leaves_the_proven_events_before_it(verify):
    *records, last = left_alone()
    unsigned = {key: value for key, value in last.items() if key != "proof"}
    for bad in (unsigned, {"type": "nonsense"}):
        assert claims(verify([*records, bad])[0]) == (False, 11, False, 8)
        assert claims(verify([*records[:4], bad])[0]) == (False, 3, False, 3)


def test_peers_share_a_last_hash_which_a_shortened_or_rewritten_copy_lacks(verify):
    network = Network(2)
    honest = play_to(network, 8).records
    (report, text), (bobs, _) = (verify(node.store.recording.records) for node in network)
    assert report == bobs
    assert report["last_hash"] == network.nodes[1].peer.ledger.point.head.hex()
    assert f"game test, last hash {report['last_hash'][:16]};" in text

    again = Network(2)
    assert play_to(again, 4).records == honest[:5]
    hand_over_the_last(again)
    rewritten, _ = verify(play_to(again, 8).records)
    assert (rewritten["id"], rewritten["proven"]) == (report["id"], False)
    assert len({each["last_hash"] for each in (report, rewritten, verify(honest[:-1])[0])}) == 3


def test_the_plain_replay_says_where_the_proof_ends(tmp_path):
    path = saved(tmp_path / "game.fool", left_alone())
    lines = run_fool("replay", path, "--plain", typed="next 8\nwhere\n").stdout.splitlines()
    assert lines[lines.index("Step 8 of 12.") - 1].startswith("The proof ends here.")
    digits = proof_of(read_game(path)).last_hash[:16]
    ending = [f"Proven up to event 8; {ALONE}.", f"Game test, last hash {digits}."]
    assert lines[3:5] == lines[-2:] == ending


def test_the_replay_marks_each_event_and_checks_again_as_the_file_grows(tmp_path):
    records = left_alone()
    path = saved(tmp_path / "game.fool", records[:4])
    with Terminal([*FOOL, "replay", path, "--at", 3, "--speed", "instant"], (160, 48)) as replay:

        def shows(*texts):
            for text in texts:
                replay.wait_for(text)

        shows("Turn 3/3 verified", proof_of(read_game(path)).last_hash[:16])
        with path.open("ab") as file:
            file.write(framed(records)[path.stat().st_size :])
        shows("Step 12/12", " unproven", proof_of(read_game(path)).last_hash[:16])
        assert "verified" not in replay.text
        replay.send("\x1b[D" * 4)
        shows("Step 8/12", " live", "The proof ends here.")


@pytest.mark.parametrize("options", [(), ("--json",)])
@pytest.mark.parametrize(("second", "status"), [("full-table", 0), ("no-such-game", 1)])
def test_the_exit_status_covers_every_file_when_the_reader_has_gone(options, second, status):
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer, "wb") as gone:
        command = [*FOOL, "verify", *options, "short-and-sharp", second]
        done = subprocess.run(command, stdout=gone, stderr=gone, timeout=PATIENCE)
    assert done.returncode == status
