"""A whole evening between real processes."""

from fool_tui.storage.recording import read_game
from tests.support.piped import messages, run_fool
from tests.support.waiting import until

SHORT = ("--board", "quick", "--rule", "ending=stop")


def games(program):
    return [line["game"] for line in program.lines if "game" in line]


def endings(program):
    return [line for line in program.lines if "winner" in line]


async def test_three_games_with_a_player_killed_between_two_and_another_timed_out(programs):
    ann = await programs.host("Ann", 3, *SHORT, "--games", 3, "--clock", 2)
    bob = await programs.join("Bob", ann.address, "--games", 3)
    await ann.sees("room", lambda seated: "Bob" in seated)
    # Cy would stay for one game, and so is killed before the second can begin.
    cy = await programs.join("Cy", ann.address)
    await cy.plays_until(lambda: endings(cy))
    await cy.kill()
    for program in (ann, bob):
        await program.plays_until(lambda program=program: endings(program))
    ann.do("say", text="where is Cy?")
    await bob.sees("chat", lambda text: text == "where is Cy?")

    bob.play(stop_at=0)  # he has the first throw of the second game
    bob.question = None
    back = await programs.resume("Cy", "--games", 3)
    await until(lambda: len(games(bob)) == 2 and bob.events)  # his clock has answered
    bob.question = None if bob.question["next_event"] <= bob.events else bob.question
    bob.play()
    for program in (ann, bob, back):
        assert await program.exits() == (0, ""), program.lines[-5:]

    assert endings(ann) == endings(bob) == endings(back)
    winners = [line["winner"] for line in endings(ann)]
    assert endings(ann)[2]["score"] == {name: winners.count(name) for name in ("Ann", "Bob", "Cy")}
    assert [game["players"][0]["name"] for game in games(ann)] == ["Ann", "Bob", "Cy"]
    assert [game["file"] for game in games(bob)] == [
        str(programs.path(name)) for name in ("Bob", "Bob-2", "Bob-3")
    ]
    files = [[game["file"] for game in games(program)] for program in (ann, bob, back)]
    reports = messages(run_fool("verify", "--json", *sum(files, [])).stdout)  # noqa: RUF017
    assert [(each["proven"], each["winner"]) for each in reports] == [
        (True, w) for w in winners
    ] * 3
    assert len({each["last_hash"] for each in reports}) == 3
    timeouts = [read_game(programs.folder / each[1]).timed_out for each in files]
    assert 1 in timeouts[0]
    assert timeouts == [timeouts[0]] * 3
