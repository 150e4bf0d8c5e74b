"""Your turn reaches you: through real Apprise to a service on loopback, and through `wait`."""

import asyncio
import json
import subprocess
import zipfile

import pytest

from engine import FoolError
from fool_tui.server import commands as lobby
from fool_tui.table import commands as c
from tests.support.lobby import move
from tests.support.notices import SECRET
from tests.support.ssh import Robot, Served, fool_after, needs
from tests.support.waiting import PATIENCE, until, wait_until


@pytest.fixture
def listed(house, service):
    path = house.folder.path / "notify.toml"
    path.write_text(f'ANN = "{service.url("ann")}"\n"*" = "{service.url("group")}"\nCy = ""')
    return path


async def sent(house, service):
    await house.lobby.notifier._chores.finish()
    got, service.got = service.got, []
    return got


def pending_timers():
    return {id(each) for each in asyncio.get_running_loop()._scheduled if not each.cancelled()}


async def away(house, name):
    await house.lobby.leave(await house.log_in(name))


async def test_a_turn_is_told_once_until_the_player_is_back_and_then_a_result(
    house, service, listed
):
    bob, ann = await house.game(await house.log_in("Bob"), await house.log_in("Ann"))
    await house.lobby.leave(ann.person)
    while bob.view().question:
        await move(bob)
    assert await sent(house, service) == [
        ("ann", "For Ann: It is your turn in your game with Bob.")
    ]
    await house.restart()
    bob = await house.visit("Bob")
    await bob.do(lobby.InviteToClassic("Ann"))
    assert await sent(house, service) == []
    await away(house, "Ann")
    await house.lobby.games.stop(house.hosted, "closed")
    assert await sent(house, service) == [("ann", "For Ann: Your game with Bob was closed.")]


async def test_an_absent_player_is_told_that_the_win_is_theirs_to_take(house, service, listed):
    bob, ann = await house.game(await house.log_in("Bob"), await house.log_in("Ann"))
    await house.lobby.leave(ann.person)
    await bob.do(c.Resign())
    await until(lambda: service.got)
    assert await sent(house, service) == [
        ("ann", "For Ann: You can take the win in your game with Bob.")
    ]


async def test_the_group_is_told_for_the_rest_and_no_name_pings_or_links(house, service, listed):
    for name in "Dee", "Cy":
        await away(house, name)
    host = await house.visit("@here [x](y.io)")
    room = await host.do(lobby.Open())
    for name in "Dee", "Cy":
        await room.do(c.Invite(name))
    assert await sent(house, service) == [
        ("group", "For Dee: ＠here ［x］(y․io) invites you to a game of Classic.")
    ]


async def test_the_group_hears_nothing_about_a_private_table(house, service, listed):
    vague = [("group", "For Dee: A turn, an invitation or a result waits for you.")]
    await away(house, "Dee")
    await (await house.visit("Bob")).do(lobby.InviteToClassic("Dee"))
    assert await sent(house, service) == vague
    dee = await house.visit("Dee")
    room = await dee.do(lobby.Go(dee.view().mine[0].id))
    await until(lambda: room.game)
    await house.lobby.leave(dee.guest, unseen_for=7200)
    assert await sent(house, service) == vague
    await away(house, "Dee")
    await house.lobby.games.stop(house.hosted, "closed")
    assert await sent(house, service) == vague


async def test_after_a_game_only_its_result_is_sent_and_then_no_timer_runs(house, service, listed):
    ann, _ = await house.game(await house.log_in("Ann"), await house.log_in("Bob"))
    timers = pending_timers()
    for _ in range(4):  # every thread is taken, so the notice of her turn must wait
        await house.lobby.notifier._turns.acquire()
    await house.lobby.leave(ann.person, unseen_for=7200)
    await house.lobby.games.stop(house.hosted, "closed")
    house.lobby.notifier._turns.release()
    assert await sent(house, service) == [("ann", "For Ann: Your game with Bob was closed.")]
    assert pending_timers() <= timers


async def test_nobody_is_told_who_is_here_or_plays_a_bot_or_of_what_is_no_longer_so(
    house, service, listed
):
    ann, bob = await house.visit("Ann"), await house.visit("Bob")
    await move(*await house.game(bob.guest, ann.guest))
    await ann.do(lobby.Quick())
    await house.lobby.leave(ann.guest)
    dee = await house.visit("Dee")
    await dee.do(lobby.Quick())
    await house.lobby.leave(dee.guest, unseen_for=3600)
    for _ in range(4):  # every thread is taken, so the notice must wait
        await house.lobby.notifier._turns.acquire()
    await bob.do(lobby.InviteToClassic("Ann"))
    await bob.do(lobby.Decline(next(iter(house.lobby.rooms)).id))
    house.lobby.notifier._turns.release()
    assert await sent(house, service) == []


async def test_a_turn_that_came_to_a_forgotten_terminal_is_told_when_it_drops(
    house, service, listed
):
    ann, _ = await house.game(await house.log_in("Ann"), await house.log_in("Bob"))
    await house.lobby.leave(ann.person, unseen_for=7200)
    assert [topic for topic, _ in await sent(house, service)] == ["ann"]


async def test_an_invitation_to_a_forgotten_terminal_is_told_when_it_drops(house, service, listed):
    ann = await house.log_in("Ann")
    await (await house.visit("Bob")).do(lobby.InviteToClassic("Ann"))
    await house.lobby.leave(ann, unseen_for=7200)
    assert await sent(house, service) == [("ann", "For Ann: Bob invites you to a game of Classic.")]


async def test_a_service_that_hangs_and_then_refuses_holds_up_no_game(
    house, service, listed, caplog
):
    service.answering.clear()
    service.status = 500
    await away(house, "Ann")
    bob = await house.visit("Bob")
    await bob.do(lobby.InviteToClassic("Ann"))
    await until(lambda: service.got)
    await move(await bob.do(lobby.Quick()))
    service.answering.set()
    await sent(house, service)
    assert "Ann was sent no notice: the service refused it" in caplog.text
    assert SECRET not in caplog.text
    service.status = 200
    await (await house.visit("Dee")).do(lobby.InviteToClassic("Ann"))
    assert len(await sent(house, service)) == 1


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (f"ann = json://127.0.0.1/{SECRET}", "isn't valid TOML.*line 1"),
        (f'[ann]\nurl = "json://127.0.0.1/{SECRET}"', "must be like"),
        (f'ann = "{SECRET}://x"', "can't read the URL"),
        ('bob = "x"', "has no URL for ann"),
    ],
)
async def test_a_fault_in_the_file_is_named_without_the_url(house, listed, caplog, text, cause):
    listed.write_text(text)
    with pytest.raises(FoolError, match=cause) as error:
        await house.lobby.notifier.trial("ann")
    assert SECRET not in f"{error.value} {caplog.text}"


@needs("ssh")
def test_no_notice_comes_twice_across_a_kill_and_the_owner_can_try_one(tmp_path, service):
    def invite(host):
        with Robot(served, host) as robot:
            robot.do("invite", player="Ann")
            robot.until("notice")

    with Served(tmp_path, "--open") as served:
        served.word("Ann", "whoami", key="Ann")
        (served.games.parent / "notify.toml").write_text(f'ann = "{service.url("ann")}"')
        service.answering.clear()
        invite("Bob")
        wait_until(lambda: service.got)
        served.kill()
        service.answering.set()
        served.start()
        invite("Cy")
        assert "has accepted a notice for ann" in served.admin("notify", "ann").stdout
        with Robot(served, "Ann"):
            pass
        wait_until(lambda: "Ann left" in served.log)
        invite("Dee")
        wait_until(lambda: "Ann was sent a notice" in served.log)
        assert [text.split()[2] for _, text in service.got] == ["Bob", "This", "Dee"]
        served.admin("backup", tmp_path / "all.zip")
    with zipfile.ZipFile(tmp_path / "all.zip") as backup:
        assert "notify.toml" in backup.namelist()


def test_a_server_with_the_file_but_not_the_extra_says_how_to_install_it(tmp_path):
    (folder := tmp_path / "home" / "server").mkdir(parents=True)
    (folder / "notify.toml").write_text('ann = "json://127.0.0.1"')
    program = fool_after("import sys; sys.modules['apprise'] = None")
    with Served(tmp_path, "--open", program=program) as served:
        assert "needs the extra fools-journey[notify]" in served.log


@needs("ssh")
def test_wait_ends_with_an_invitation_or_a_turn_and_outlasts_the_idle_timeout(tmp_path):
    def wait(name):
        count = served.log.count(" waits\n")
        command = [*served.command(name, "-n", "-oLogLevel=ERROR", key=name), "wait"]
        waiting = subprocess.Popen(command, text=True, stdout=-1, stderr=-1)
        wait_until(lambda: served.log.count(" waits\n") > count)
        return waiting

    with Served(tmp_path, "--open", "--idle-timeout", 3) as served:
        ann = wait("Ann")
        with Robot(served, "Eve") as eve:
            eve.do("who")
            assert [each["name"] for each in eve.until("who")["who"]] == ["Eve"]
            assert "no key was pressed" in eve.ending()[1]
        served.word("Bob", "plain", key="Bob", typed="invite Ann\n")
        assert ann.communicate(timeout=PATIENCE) == ("Invited: with Bob; Classic; by Bob.\n", "")
        assert ann.returncode == 0
        row = json.loads(served.word("Ann", "wait --json", key="Ann").stdout)
        assert (row["status"], row["players"]) == ("invited", ["Ann", "Bob"])
        bob = wait("Bob")
        with Robot(served, "Ann") as robot:
            robot.do("go", id=row["id"])
            robot.until("ask")
            robot.do("resign")
            assert bob.communicate(timeout=PATIENCE)[0].startswith("Your turn: with Ann")
        cy = wait("Cy")
        served.process.terminate()
        assert "The server is stopping" in cy.communicate(timeout=PATIENCE)[1]
        assert cy.returncode == 1
