"""Whole programs on loopback, killed at the worst moments."""

import json
import signal
import subprocess

from fool_tui.storage.recording import read_game
from tests.support.lan_audit import audit
from tests.support.lan_programs import CODE, LOOPBACK, finish
from tests.support.piped import run_fool
from tests.support.platforms import WINDOWS, needs_posix
from tests.support.terminal import FOOL
from tests.support.waiting import as_long_as, read_line, until


async def reach_a_throw_of(thrower, everyone):
    """Play one event at a time until this program is asked to throw."""
    for _ in range(1000):
        asked = await until(lambda: next((each for each in everyone if each.question), None))
        if asked is thrower and asked.question["ask"] == "roll":
            return
        asked.answer()
    raise AssertionError("the throw never came")


async def test_two_people_a_bot_and_a_spectator_play_a_whole_game(programs, home):
    ann = await programs.host("Ann", 3, "--bots", 1, "--rule", "ending=stop", stop_at=4)
    assert ann.lines[0] == {"listening": ann.address, "code": CODE}
    bob = await programs.join("Bob", ann.address, stop_at=4)
    await bob.sees("event", lambda number: number == 4)
    sue = await programs.join("Sue", ann.address, "--watch")
    assert (await sue.sees("game"))["game"]["events"] >= 4
    bob.do("say", text="[/ good luck")
    assert await sue.sees("chat") == {"chat": "[/ good luck", "player": "Bob"}
    game = await finish(ann, bob, sue)

    assert game.header.setup.rules.ending == "stop"
    assert {line["player"] for line in bob.lines if "ask" in line} == {"Bob"}
    paths = [each.path for each in (ann, bob, sue)]
    reports = [
        json.loads(line) for line in run_fool("verify", "--json", *paths).stdout.splitlines()
    ]
    assert [(r["ok"], r["events"]) for r in reports] == [(True, game.history.count)] * 3
    exports = [
        run_fool("export", path, "--format", "json").stdout.splitlines()[1:] for path in paths
    ]
    assert exports[0] == exports[1] == exports[2] != []
    for secret in (home / "seats").glob("*.json"):
        assert WINDOWS or secret.stat().st_mode & 0o077 == 0  # Windows has no such modes
        secret = bytes.fromhex(json.loads(secret.read_text())["secret"])
        assert not any(bad in path.read_bytes() for bad in (secret, b"tiger") for path in paths)


async def test_the_game_outlives_its_opener_and_a_thrower_killed_in_mid_throw(programs):
    ann, bob, cy = everyone = await programs.table("Ann", "Bob", "Cy", stop_at=0)
    await reach_a_throw_of(bob, everyone)
    await ann.kill()
    for each in (bob, cy):
        await each.misses("Ann")
    bob.do("say", text="still here")
    await cy.sees("chat")
    # At a new address, so it is Ann who must find the others.
    ann = await programs.resume("Ann", "--listen", "127.0.0.2:0", stop_at=0)
    await bob.misses()

    await reach_a_throw_of(cy, (ann, bob, cy))
    cy.answer()
    await cy.kill()
    shown = [line for each in (ann, bob, cy) for line in each.lines if "faces" in line]
    game = await finish(ann, bob, await programs.resume("Cy"))
    for line in shown:
        assert list(game.history.events[line["event"] - 1].faces) == line["faces"]
    assert audit(game) == (game.history.count, None)


async def test_those_who_remain_hand_over_and_the_one_who_returns_watches(programs):
    ann, bob, cy = everyone = await programs.table("Ann", "Bob", "Cy", stop_at=0)
    await reach_a_throw_of(bob, everyone)
    await ann.kill()
    kept = ann.path.read_bytes()
    for each in (bob, cy):
        await each.misses("Ann")
    bob.do("hand_over", player="Ann")
    await cy.sees("notice", lambda text: "Bob agrees" in text)
    assert not read_game(cy.path).hand_overs
    cy.do("hand_over", player="Ann")
    await bob.sees("notice", lambda text: "a bot now plays for Ann" in text)

    ann = await programs.resume("Ann")
    await ann.sees("notice", lambda text: "Bob and Cy went on without you" in text)
    await ann.sees("notice", lambda text: "You are watching" in text)
    await bob.sees("notice", lambda text: "Ann is watching" in text)
    await ann.misses()
    game = await finish(bob, cy)
    assert await ann.exits() == (0, "")
    assert ann.last("winner") == game.winner
    assert ann.path.read_bytes() == kept
    assert [hand_over.seat for hand_over in game.hand_overs] == [0]
    assert audit(game) == (game.history.count, None)


@needs_posix("signals")
async def test_all_quit_and_go_on_at_other_addresses(programs):
    ann, bob = await programs.table("Ann", "Bob", stop_at=6)
    await until(lambda: ann.events == bob.events == 6)
    for each in (ann, bob):
        each.process.send_signal(signal.SIGTERM)
        assert await each.exits() == (0, "")
    ann = await programs.resume("Ann", "--listen", "127.0.0.2:0")
    where = (await ann.sees("notice"))["notice"].split()[1].rstrip(".")
    assert where.startswith("127.0.0.2:")
    await finish(ann, await programs.resume("Bob", "--listen", "[::1]:0", "--peer", where))


async def test_plain_mode_hosts_and_joins_and_a_bare_resume_finds_its_own_file(programs):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    host = [*FOOL, "host", "--name", "[/", *LOOPBACK, "--plain", "--code", "Open Sesame"]
    with subprocess.Popen(host, **pipes) as opener:
        try:
            lines = as_long_as(lambda: read_line(opener.stdout))
            address = next(line for line in lines if "Address" in line).split()[-1]
            opener.stdin.write("\n1\n" * 20)
            opener.stdin.flush()
            # The end of input is the end of Bob's visit, once there is a game to save.
            bob = run_fool("join", address.rstrip("."), "--name", "Bob", "--code", "open-sesame")
            assert (bob.returncode, bob.stderr) == (0, "")
            assert "Players: [/ and Bob (you)." in bob.stdout
            assert "\x1b" not in bob.stdout
            again = await programs.start("Bob", "resume", stop_at=0)
            assert (await again.sees("ask"))["player"] == "Bob"
        finally:
            opener.kill()


async def test_a_player_who_resigns_and_quits_at_once_has_the_loss_and_nothing_to_resume(
    programs, monkeypatch
):
    ann = await programs.host("Ann", 2, stop_at=0)
    monkeypatch.setenv("FOOL_HOME", str(programs.folder / "bobs"))
    joining = ("join", ann.address, "--name", "Bob", "--code", CODE)
    bob = await programs.start("Bob", *joining, stop_at=0)
    for thrower in (bob, ann):
        await reach_a_throw_of(thrower, (ann, bob))
    await until(lambda: bob.events == ann.events)
    bob.do("resign")
    bob.do("quit")
    assert await bob.exits() == (0, "")
    tally = json.loads(run_fool("stats", "--json").stdout)["players"]["Bob"]
    assert (tally["games"], tally["wins"]) == (1, 0)
    assert run_fool("resume", "--json").returncode != 0
