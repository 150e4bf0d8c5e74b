"""LAN games between real processes of release 1.0 and of today's code."""

import asyncio
import signal

import pytest

from tests.support.lan_programs import CODE, LOOPBACK, Programs
from tests.support.piped import messages, run_fool
from tests.support.waiting import until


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
