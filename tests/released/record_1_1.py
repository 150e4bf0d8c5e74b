"""How `1.1/` was made: by using release 1.1 as a person would, for all that it stores anew.

Run it as `python -m tests.released.record_1_1 NEW_FOLDER`. All its keys and codes are throw-away.

| folder | holds |
| --- | --- |
| `home/` | A series of Free will with a clock, a timeout, a resignation, a stand-in and a note. |
| `app/` | Settings whose last game is Free will, and a branch of a bundled game. |
| `lan/ann`, `bob` | Two players' folders: Free will won by resignation, and its rematch in play. |
| `lan/cy`, `dee`, `eve`, `flo` | A game in play, after a timeout and two resignations at once. |
| `served/` | A server's backup, with a result, a rated game in play and an invitation; its keys. |
| `exports/` | Each game as JSON Lines, which say what the release itself read in it. |
"""

import asyncio
import os
import shutil
import signal
import sys
from pathlib import Path

from tests.released.record_1_0 import record_exports
from tests.support.lan_programs import CODE, LOOPBACK, Programs
from tests.support.piped import Piped, run_fool
from tests.support.ssh import Robot, Served
from tests.support.terminal import FOOL, Terminal
from tests.support.waiting import until

FREE_WILL = ("--rule", "move=either")
NOTE = "Zoë ran out of time <here>"


def record_home(folder):
    os.environ["FOOL_HOME"] = str(folder)
    with Piped("play", "--players", "Ann,Zoë", *FREE_WILL, "--clock", 2, "--no-undo") as game:
        game.send("")
        game.send("both")
        game.until("timed_out")
        game.send({"do": "resign", "player": "Zoë"})
        game.send({"do": "take_win"})
        assert game.until("winner")["by"] == "resignation"
    (first,) = folder.glob("games/*.fool")
    assert run_fool("replay", first, "--at", 3, typed=f"note {NOTE}\n").returncode == 0
    with Piped("rematch") as game:
        game.send({"do": "hand_over", "player": "Zoë"})
        game.until("event")
        game.send({"do": "quit"})
        assert game.ending() == (0, "")


def record_app(folder):
    env = {"FOOL_HOME": str(folder)}
    with Terminal(FOOL, env=env) as app:
        app.wait_for("New game")
        app.send("\r")
        app.wait_for("Start the journey")
        app.click("Free will")
        app.wait_for("► Free will")
        app.click("Start the journey")
        app.wait_for("roll two dice")
        app.send("q")
        assert app.wait_exit() == 0
    with Terminal([*FOOL, "replay", "free-will", "--at", "6"], env=env) as app:
        app.wait_for("Event 6")
        app.send("p")
        app.wait_for(lambda: len(list(folder.glob("games/*.fool"))) == 2)
        app.settle()
        app.send("q")
        assert app.wait_exit() == 0


async def record_lan(folder):
    async with Programs(folder) as programs:

        async def start(home, name, *arguments):
            options = ("--name", name, "--code", CODE, "--games", 2, *LOOPBACK)
            within = ("env", f"FOOL_HOME={folder / home}")
            return await programs.start(name, *arguments, *options, within=within, stop_at=6)

        ann = await start("ann", "Ann", "host", *FREE_WILL, "--clock", 3600)
        bob = await start("bob", "Bob", "join", (await ann.sees("listening"))["listening"])

        def waits():
            return (ann.question or bob.question) and ann.events == bob.events >= 6

        await until(waits)
        bob.question = None
        bob.do("resign")
        ann.play()  # its first option is to take the win
        await ann.sees("by")
        ann.stop_at = 6
        for each in (ann, bob):
            await each.sees("game", lambda game: "score" in game)
        await until(waits)
        for each in (bob, ann):
            each.process.send_signal(signal.SIGTERM)
            assert await each.exits() == (0, "")


async def record_lan_resignations(folder):
    async with Programs(folder) as programs:

        async def start(name, *arguments):
            options = ("--name", name, "--code", CODE, *LOOPBACK)
            within = ("env", f"FOOL_HOME={folder / name.lower()}")
            return await programs.start(name, *arguments, *options, within=within, stop_at=0)

        everyone = [cy := await start("Cy", "host", "--seats", 4, "--clock", 20)]
        for name in ("Dee", "Eve", "Flo"):
            everyone.append(await start(name, "join", (await cy.sees("listening"))["listening"]))
            await cy.sees("room", lambda seated, name=name: name in seated)
        _, dee, eve, flo = everyone
        for each in (eve, flo):
            await each.sees("game")
            each.do("resign")
        cy.question = None
        await dee.sees("timed_out")
        cy.question = cy.question if cy.question and cy.question["next_event"] > 1 else None
        for each in (cy, dee):
            each.play(10)
        await until(lambda: (cy.question or dee.question) and cy.events == flo.events >= 10)
        for each in everyone:
            each.process.send_signal(signal.SIGTERM)
            assert await each.exits() == (0, "")


def record_server(folder):
    def accept(robot):
        rows = robot.tables
        while not (asked := [row for row in rows if row["status"] == "invited"]):
            rows = robot.until("lobby")["lobby"]["tables"]
        robot.tables = []
        robot.do("go", id=asked[0]["id"])
        robot.until("game")

    folder.mkdir()
    with Served(folder, "--open") as served, Robot(served, "Ann") as ann:
        with Robot(served, "Bob") as bob:
            ann.do("challenge", player="Bob")
            accept(bob)
            bob.do("resign")
            bob.do("quit")
            ann.do("go", id=ann.until("your_turn")["id"])
            ann.until("game")
            ann.do("take_win")
            ann.until("winner")
        with Robot(served, "Bob") as bob:
            ann.do("challenge", player="Bob")
            accept(bob)
        with Robot(served, "Cy") as cy:
            cy.do("invite", player="Ann")
            cy.until("lobby")
        assert served.admin("backup", folder / "backup.zip").returncode == 0
    shutil.rmtree(folder / "home")
    (folder / "log").unlink()


def main(folder):
    folder.mkdir()
    os.environ["LANG"] = "C.UTF-8"
    record_home(folder / "home")
    record_app(folder / "app")
    asyncio.run(record_lan(folder / "lan"))
    asyncio.run(record_lan_resignations(folder / "lan"))
    record_server(folder / "served")
    for game in list(folder.glob("**/games/*.fool")):
        os.environ["FOOL_HOME"] = str(game.parents[1])  # where its notes are
        record_exports(run_fool, folder, [game])
    for cache in list(folder.rglob("index.sqlite*")):
        cache.unlink()


if __name__ == "__main__":
    main(Path(sys.argv[1]).absolute())
