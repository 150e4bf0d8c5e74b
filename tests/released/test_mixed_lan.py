"""LAN games between real processes of release 1.0 and of today's code."""

import asyncio
import signal

import pytest

from fool_tui.storage.game_file import write_game
from fool_tui.storage.records import Series
from tests.support.lan_network import Network
from tests.support.lan_programs import CODE, LOOPBACK, Programs
from tests.support.lan_resigning import ENDINGS, resigned
from tests.support.piped import messages, run_fool
from tests.support.waiting import until

SHORT = ("--board", "quick", "--rule", "ending=stop")
TURNED_OFF = "has release 1.0, so this game has no clock, skipping, resigning or rematch."


@pytest.fixture
async def versions(tmp_path, release):
    async with Programs(tmp_path, release.command[1:]) as old, Programs(tmp_path) as new:
        yield {"1.0": old, "today": new}


async def play_out(release, *programs):
    """All reach one ending, and both versions find it in every file."""
    for program in programs:
        program.play()
    for program in programs:
        assert await program.exits() == (0, ""), program.lines[-5:]
    (ending,) = {(each.last("event"), each.last("winner")) for each in programs}
    assert None not in ending
    for run in (release.run, run_fool):
        done = run("verify", "--json", *(program.path for program in programs))
        assert done.returncode == 0, done.stdout
        reports = messages(done.stdout)
        assert [(each["events"], each["winner"]) for each in reports] == [ending] * len(programs)
        assert all(each["proven"] for each in reports)
    return reports


@pytest.mark.parametrize(("host", "guest"), [("1.0", "today"), ("today", "1.0")])
async def test_either_hosts_a_game_with_a_bot_chat_and_a_spectator(versions, release, host, guest):
    game = ("--bots", 1, "--board", "quick", "--rule", "ending=stop")
    ann = await versions[host].host("Ann", 3, *game, stop_at=4)
    bob = await versions[guest].join("Bob", ann.address, *LOOPBACK, stop_at=4)
    await until(lambda: bob.events >= 4)
    sue = await versions[guest].join("Sue", ann.address, *LOOPBACK, "--watch")
    assert (await sue.sees("game"))["game"]["rules"]["ending"] == "stop"
    for speaker, name, listener in ((ann, "Ann", bob), (bob, "Bob", ann)):
        speaker.do("say", text=f"{name} says héllo")
        for each in (listener, sue):
            line = await each.sees("chat", lambda text, name=name: text == f"{name} says héllo")
            assert line["player"] == name
    await play_out(release, ann, bob, sue)


@pytest.mark.parametrize("upgraded", ["Ann", "Bob"])
async def test_the_host_or_the_guest_upgrades_in_mid_game(versions, release, upgraded):
    old, new = versions.values()
    ann = await old.host("Ann", 2, "--rule", "ending=stop", stop_at=6)
    bob = await old.join("Bob", ann.address, *LOOPBACK, stop_at=6)
    await until(lambda: ann.events == bob.events == 6)
    leaving, staying = (ann, bob) if upgraded == "Ann" else (bob, ann)
    leaving.process.send_signal(signal.SIGTERM)
    assert await leaving.exits() == (0, "")
    await staying.misses(upgraded)
    back = await new.resume(upgraded, stop_at=6)
    assert (await back.sees("game"))["game"]["events"] == 6
    await play_out(release, staying, back)


async def test_both_versions_agree_to_hand_a_seat_to_a_bot(versions, release):
    old, new = versions.values()
    ann = await new.host("Ann", 3, "--rule", "ending=stop", stop_at=4)
    bob = await old.join("Bob", ann.address, *LOOPBACK, stop_at=4)
    cy = await old.join("Cy", ann.address, *LOOPBACK, stop_at=4)
    await until(lambda: ann.events == bob.events == cy.events == 4)
    await cy.kill()
    for each in (ann, bob):
        await each.misses("Cy")
    for each in (ann, bob):
        each.do("hand_over", player="Cy")
    for report in await play_out(release, ann, bob):
        assert [(each["player"], each["after"]) for each in report["hand_overs"]] == [("Cy", 4)]


async def test_release_1_0_is_turned_away_from_free_will_and_told_to_upgrade(versions, release):
    ann = await versions["today"].host("Ann", 2, "--rule", "move=either")
    joining = ("join", ann.address, "--code", CODE, "--json", *LOOPBACK)
    before = await asyncio.to_thread(release.run, *joining)
    bob = await versions["today"].join("Bob", ann.address, *LOOPBACK, stop_at=2)
    await until(lambda: bob.events >= 2)
    during = await asyncio.to_thread(release.run, *joining, "--watch")
    for done in (before, during):
        assert (done.returncode, "you must upgrade Fool's Journey" in done.stderr) == (1, True)


async def test_the_room_says_what_release_1_0_turns_off_and_the_game_is_played(versions, release):
    ann = await versions["today"].host("Ann", 2, *SHORT, "--clock", 600, stop_at=2)
    bob = await versions["1.0"].join("Bob", ann.address, *LOOPBACK, stop_at=2)
    for each in (ann, bob):
        await each.sees("notice", lambda text: text == f"Bob {TURNED_OFF}")
    assert "clock" not in (await ann.sees("game"))["game"]
    ann.do("resign")
    await ann.sees("error", lambda text: "release 1.0" in text)
    await play_out(release, ann, bob)


async def test_a_guest_is_told_what_an_opener_on_release_1_0_turns_off(versions):
    ann = await versions["1.0"].host("Ann", 2, *SHORT)
    bob = await versions["today"].join("Bob", ann.address, *LOOPBACK, "--games", 2)
    await bob.sees("notice", lambda text: text == f"Ann {TURNED_OFF}")
    status, complaint = await bob.exits()
    assert (status, "release 1.0" in complaint, bob.last("winner") is None) == (1, True, False)


async def test_release_1_0_watches_a_plain_game_but_not_one_with_a_clock(versions, release):
    old, new = versions.values()
    ann, bob = await new.table("Ann", "Bob", stop_at=2)
    sue = await old.join("Sue", ann.address, *LOOPBACK, "--watch")
    await sue.sees("game")
    await play_out(release, ann, bob, sue)
    cy = await new.host("Cy", 2, "--bots", 1, "--clock", 600, stop_at=0)
    await cy.sees("game")
    watching = ("join", cy.address, "--code", CODE, "--json", *LOOPBACK, "--watch")
    done = await asyncio.to_thread(release.run, *watching)
    assert (done.returncode, "a game with a clock needs a newer" in done.stderr) == (1, True)


@pytest.mark.parametrize("ending", ENDINGS)
def test_release_1_0_reads_a_game_that_ended_early_as_sound(release, tmp_path, ending):
    recording = resigned(ending).nodes[0].store.recording
    write_game(path := tmp_path / "early.fool", recording.records)
    (report,) = messages(release.run("verify", "--json", path).stdout)
    assert (report["ok"], report["proven"], report["winner"]) == (True, True, None)
    assert report["events"] == recording.history.count


def test_release_1_0_reads_a_rematch_with_a_clock_as_sound(release, tmp_path):
    network = Network(2, clock=60, series=Series("first", 2, {"Ann": 1}))
    network.play(lambda: network.nodes[0].history.count == 4)
    write_game(path := tmp_path / "second.fool", network.nodes[0].store.recording.records)
    (report,) = messages(release.run("verify", "--json", path).stdout)
    assert (report["ok"], report["proven"], report["events"]) == (True, True, 4)
