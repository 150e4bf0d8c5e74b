"""Windows' Python under Wine, playing with Linux on loopback. `.ci/wine` runs these."""

import asyncio
import os

import pytest

from fool_tui.lan.log.audit import proof_of
from tests.support.lan_programs import LOOPBACK, Programs, finish
from tests.support.phones import Phone
from tests.support.piped import Piped, run_fool
from tests.support.ssh import Served
from tests.support.waiting import until

PYTHON = os.environ.get("FOOL_WINDOWS_PYTHON")
pytestmark = pytest.mark.skipif(not PYTHON, reason="needs the Wine that .ci/wine sets up")

FOOL = ["wine", PYTHON, "-m", "fool_tui"]
# For `Programs`, whose commands begin with Linux's Python.
WINDOWS = ["sh", "-c", 'shift; exec wine "$FOOL_WINDOWS_PYTHON" "$@"', "sh"]


@pytest.mark.parametrize(("opener", "guest"), [(WINDOWS, ()), ((), WINDOWS)], ids=["host", "join"])
async def test_a_lan_game_is_played_killed_resumed_and_verified(tmp_path, opener, guest):
    async with Programs(tmp_path) as programs:
        ann = await programs.host("Ann", 2, within=opener, stop_at=6)
        bob = await programs.join("Bob", ann.address, *LOOPBACK, within=guest, stop_at=6)
        await until(lambda: ann.events == bob.events == 6, lambda: ann.lines + bob.lines)
        await bob.kill()
        await ann.misses("Bob")
        game = await finish(ann, await programs.resume("Bob", within=guest))
    assert proof_of(game).proven
    assert run_fool("verify", ann.path, bob.path, program=FOOL).returncode == 0


async def test_phones_finish_a_party_on_windows_whose_host_was_killed():
    party = ("party", "--seats", 2, "--board", "quick", "--rule", "ending=stop", *LOOPBACK)
    with Piped(*party, program=FOOL) as host:
        link = host.until("link")["link"]
        ann, bob = [await Phone(link, name).connect() for name in ("Ann", "Bob")]
        await ann.until(lambda: ann.game and ann.can("answer"))
        await ann.send(do="answer", event=1)
        await ann.until(lambda: ann.game["next_event"] > 1)
    with Piped("resume", program=FOOL) as host:
        assert host.until("link")["link"] == link
        for each in (ann, bob):
            await each.connect(name=None)
        assert ann.game["next_event"] > 1
        await asyncio.gather(ann.play(), bob.play())
        assert host.until("winner")["winner"] in ("Ann", "Bob")
        for each in (ann, bob):
            await each.drop()


def test_a_guest_from_linux_comes_in_to_a_server_on_windows(tmp_path):
    # Windows' Python can't start with a Linux file for its log, so `cat` goes between.
    piped = ["bash", "-c", 'exec "$@" < <(:) 2> >(cat >&2)', "bash", *FOOL]
    with Served(tmp_path, "--open", program=piped) as served, served.client("Ann") as ann:
        ann.wait_for("Ann")
        ann.wait_for("table")
        ann.send("q")
        assert ann.wait_exit() == 0
        second = run_fool(
            "serve",
            "--listen",
            f"127.0.0.1:{served.port}",
            program=FOOL,
            env={"FOOL_HOME": str(tmp_path / "second")},
        )
        assert f"port {served.port} is in use" in second.stderr
    assert "Traceback" not in served.log
