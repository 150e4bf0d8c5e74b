"""How `1.0/` was made: by using release 1.0, from the git history, as a person would.

Run it as `python -m tests.released.record_1_0 NEW_FOLDER`. It refuses a folder that exists, as
what a release stored is never made again. All its keys, codes and passwords are throw-away.

| folder | holds |
| --- | --- |
| `home/` | A data folder: settings with a last game, a board, a draft and an unfinished game. |
| `lan/NAME/` | The data folders of two players and a spectator, in an unfinished LAN game. |
| `served/` | A server's data folder, with a game in play and a finished one, and a guest's key. |
| `exports/` | Each game as JSON Lines, which say what the release itself read in it. |
"""

import asyncio
import os
import re
import signal
import sys
import tempfile
from pathlib import Path

from tests.support.lan_programs import CODE, LOOPBACK, Programs
from tests.support.release import Release
from tests.support.ssh import Served
from tests.support.terminal import Terminal
from tests.support.waiting import until

DOWN, RIGHT = "\x1b[B", "\x1b[C"
LAN_EVENTS = 20


def record_home(release, folder):
    with Terminal(release.command, env={"FOOL_HOME": str(folder)}) as app:

        def press(keys, then):
            app.send(keys)
            app.wait_for(then)
            app.settle()

        app.wait_for("New game")
        press("o", "Glyphs")
        press(f"{RIGHT}{DOWN}" * 6, "light")
        press("\r", "New game")
        press("b", "Undo")
        press(f"7{RIGHT}b", "Undo")
        press("s", "Cancel")
        press("\x15Zoë's road\r", lambda: list(folder.glob("boards/*.toml")))
        press("p", "Start the journey")
        for value in ("Traveller", "casual bot", "bounce", "computer"):
            app.click(value)
            press("\x05\x15Zoë" if value == "Traveller" else "", "Start the journey")
        press("\r", "roll two dice")
        press("34\r", "rolls 3+4")
        app.send("q")
        assert app.wait_exit() == 0
    with Terminal(release.command, env={"FOOL_HOME": str(folder)}) as app:
        app.wait_for("New game")
        press("b", "Undo")
        press("9", (folder / "board-draft.toml").exists)
        app.send("q")
        assert app.wait_exit() == 0


async def record_lan(release, folder, board):
    async with Programs(folder, release.command[1:]) as programs:

        async def start(home, name, *arguments):
            within = ("env", f"FOOL_HOME={folder / home}")
            options = ("--name", name, "--code", CODE, *LOOPBACK)
            return await programs.start(
                name, *arguments, *options, within=within, stop_at=LAN_EVENTS
            )

        game = ("--seats", 3, "--bots", 1, "--board", board, "--rule", "ending=stop", "--hints")
        ann = await start("ann", "Ann", "host", *game)
        address = (await ann.sees("listening"))["listening"]
        zoe = await start("zoe", "Zoë", "join", address)
        await zoe.sees("game")
        sue = await start("sue", "Sue", "join", address, "--watch")
        await until(
            lambda: (
                (ann.question or zoe.question)
                and ann.events == zoe.events == sue.events >= LAN_EVENTS
            )
        )
        for each in (sue, zoe, ann):
            each.process.send_signal(signal.SIGTERM)
            assert await each.exits() == (0, "")


def record_server(release, folder):
    def play(clients, done):
        def step():
            for key in " 1":
                for client in clients:
                    client.settle(0.15)
                    if done():
                        return True
                    client.send(key)
            return False

        assert any(step() for _ in range(2000))

    folder.mkdir()
    with Served(folder, "--speed", "instant", program=release.command) as served:
        password = re.search(r"Password: (\S+)", served.greeting)[1]
        with served.client("Ann", key="ann", password=password) as ann:
            ann.wait_for("Open a new table")
            ann.send("n")
            ann.click("open    ›")
            ann.wait_for("random bot")
            ann.click("Start now")
            play([ann], lambda: "won" in served.log)
        with (
            served.client("Ann", key="ann", password=password) as ann,
            served.client("Bob", password=password) as bob,
        ):
            ann.wait_for("Open a new table")
            ann.send("n")
            bob.wait_for("5 free")
            bob.send(f"{DOWN}\r")
            bob.wait_for("Waiting room")
            ann.click("bounce")
            bob.wait_for("stop")
            ann.click("Start now")
            ann.wait_for("roll two dice")
            (seats,) = (folder / "home" / "server" / "seats").iterdir()
            game = served.games / f"{seats.stem}.fool"
            size = game.stat().st_size
            play([ann, bob], lambda: game.stat().st_size > size + 400)
    (folder / "log").unlink()


def record_exports(run, folder, games):
    for game in games:
        export = folder / "exports" / game.relative_to(folder).with_suffix(".jsonl")
        export.parent.mkdir(parents=True, exist_ok=True)
        assert run("export", game, "-o", export, "--format", "json").returncode == 0


def main(folder):
    folder.mkdir()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ |= {"FOOL_HOME": f"{scratch}/home", "LANG": "C.UTF-8"}
        os.environ.pop("FOOL_PASSWORD", None)
        release = Release(Path(scratch))
        record_home(release, folder / "home")
        asyncio.run(record_lan(release, folder / "lan", *folder.glob("home/boards/*.toml")))
        record_server(release, folder / "served")
        record_exports(release.run, folder, list(folder.rglob("*.fool")))


if __name__ == "__main__":
    main(Path(sys.argv[1]).absolute())
