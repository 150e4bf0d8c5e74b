"""The session loop at a table that others share, over a channel that is not standard input."""

import asyncio
import json

import pytest

from engine import FoolError
from fool_tui.lines.channel import Channel
from fool_tui.lines.json_voice import JsonVoice
from fool_tui.lines.plain_voice import PlainVoice
from fool_tui.lines.visit import visit
from fool_tui.storage.game_file import GameFile
from fool_tui.storage.records import Header
from fool_tui.table import commands as c
from fool_tui.table.chat import Person
from fool_tui.table.file_log import FileLog
from fool_tui.table.game_place import GamePlace
from fool_tui.table.log import Elsewhere
from fool_tui.table.room import Member
from fool_tui.table.roster import Roster
from fool_tui.table.table import Table
from fool_tui.table.updates import Changed, Done, Notice, Said, Stopped
from tests.support.games import setup_of
from tests.support.places import BareRoom
from tests.support.waiting import PATIENCE, soon, until


class SlowLog(FileLog):
    """Its events arrive when the test says so, as they would from a slow peer."""

    busy, elsewhere = False, Elsewhere(frozenset([1]))

    def __init__(self, setup):
        super().__init__(GameFile.create(Header(setup)))
        self.asked, self.closed = [], False

    def answer(self, answer, timed_out=False):
        self.asked.append(answer)
        self.busy = True

    def deliver(self, *faces):
        self.busy = False
        super().answer(faces)

    def set_present(self, *seats):
        self.elsewhere = Elsewhere(frozenset(seats))
        self.publish(Changed())

    async def close(self):
        self.closed = True
        await super().close()


def far_place(setup=None, seats=(0,)):
    log = SlowLog(setup or setup_of(Ann=1, Bob=1))
    log.set_present(*{0, 1} - set(seats))
    return GamePlace(Table(log, shared=True), Person("Ann"), seats), log


def far_room():
    room = BareRoom(Roster((None, None)), lambda r: far_place(r.setup())[0], [("Code", "sun-moon")])
    return room.come("Ann")


class Guest:
    def __init__(self, place, voice=PlainVoice, typed=False):
        self.text, self._seen = "", 0
        self.keys, self._wrote = asyncio.StreamReader(), asyncio.Event()
        channel = Channel(lambda: self.keys.read(3), self._write, typed=typed)
        self.visit = asyncio.create_task(visit(place, voice(channel)))

    async def _write(self, data):
        self.text += data.decode()
        self._wrote.set()

    def type(self, *lines):
        self.keys.feed_data("".join(f"{line}\n" for line in lines).encode())

    async def sees(self, wanted):
        async with asyncio.timeout(PATIENCE):
            while (at := self.text.find(wanted, self._seen)) < 0:
                self._wrote.clear()
                await self._wrote.wait()
        self._seen = at + len(wanted)

    async def leaves(self):
        self.keys.feed_eof()
        await soon(self.visit)


async def test_an_answer_on_its_way_is_not_asked_for_again_and_later_ones_wait():
    place, table = far_place()
    guest = Guest(place, JsonVoice)
    guest.type("", "", json.dumps({"do": "say", "text": "灯里"}, ensure_ascii=False))
    await guest.sees(json.dumps({"chat": "灯里", "player": "Ann"}))
    table.deliver(1, 1)
    await guest.sees('"event": 1')
    assert (table.asked, guest.text.count('"ask"')) == ([None], 1)
    table.deliver(2, 2)
    await guest.sees('"ask"')
    assert table.asked == [None, None]
    guest.visit.cancel()
    await soon(asyncio.wait([guest.visit]))
    assert table.closed


async def test_news_is_told_while_a_question_waits_and_doesnt_repeat_it():
    place, table = far_place()
    guest = Guest(place)
    await guest.sees("Press Enter")
    table.publish(Said("Bob", "[red]hello"))
    table.publish(Notice("Cy is watching."))
    await guest.sees("Bob says: [red]hello\nCy is watching.\n")
    await guest.leaves()
    assert guest.text.count("Press Enter") == 1


async def test_an_absent_player_is_named_and_their_seat_can_go_to_a_bot():
    place, table = far_place()
    table.deliver(1, 1)
    guest = Guest(place, typed=True)
    await guest.sees("Waiting for Bob.")
    guest.type("")
    await guest.sees("the game waits for Bob")
    table.set_present()
    await guest.sees("Bob is away.\nTo let a bot take Bob's seat, type: bot Bob")
    guest.type("bot Zed", "bot bob")
    await guest.sees("no player is named 'Zed'")
    await guest.sees("A bot now plays for Bob,")
    guest.type("quit")
    await guest.leaves()
    assert place.view().recording.standing_in == {1}


async def test_a_player_whose_input_ends_leaves_once_the_last_answer_has_landed():
    place, table = far_place()
    guest = Guest(place, JsonVoice)
    guest.type("")
    guest.keys.feed_eof()
    await until(lambda: table.asked)
    for _ in range(100):  # turns of the loop, which is far more than leaving takes
        await asyncio.sleep(0)
    assert not table.closed
    table.deliver(1, 1)
    await asyncio.wait_for(guest.visit, PATIENCE)
    assert (table.closed, place.view().history.state.question.seat) == (True, 1)


async def test_plain_mode_says_who_is_back():
    place, table = far_place()
    guest = Guest(place, typed=True)
    await guest.sees("Press Enter")
    for present, words in (((), "Bob is away."), ((1,), "Bob is back.")):
        table.set_present(*present)
        await guest.sees(words)
    await guest.leaves()


async def test_a_spectator_with_no_input_sees_the_end():
    place, table = far_place(setup_of(Ann=86, Bob=1), seats=())
    guest = Guest(place, JsonVoice)
    guest.keys.feed_eof()
    await guest.sees('"game"')
    table.deliver(2, 2)
    await guest.leaves()
    assert json.loads(guest.text.splitlines()[-1])["winner"] == "Ann"


async def test_a_stopped_game_is_an_error_after_what_came_before():
    place, table = far_place()
    guest = Guest(place)
    await guest.sees("Press Enter")
    table.deliver(1, 1)
    table.publish(Stopped("Bob signed two events"))
    with pytest.raises(FoolError, match="Bob signed two events"):
        await guest.leaves()
    assert ("Ann walks" in guest.text, table.closed) == (True, True)


async def test_the_room_begins_when_full_and_keeps_piped_answers_for_the_game():
    guest = Guest(room := far_room())
    guest.type("", "start", "name Ada")
    await guest.sees("Code: sun-moon")
    await guest.sees("Sorry, a game takes two;")
    await guest.sees("1 of 2 seats taken: Ada.")
    guest.type("add Random")
    await guest.sees("Ada, on 1: roll two dice")
    guest.type("quit")
    await guest.leaves()
    assert (room.game.table.log.asked, room.game.table.log.closed) == ([None], True)


async def test_quitting_the_room_closes_it():
    guest = Guest(room := far_room())
    guest.type("help", "quit")
    await guest.leaves()
    assert ("start: begin" in guest.text, room.room.members) == (True, [])


@pytest.mark.parametrize("text", ["ж" * 170, "🎲" * 300], ids=["Cyrillic", "emoji"])
async def test_a_whole_chat_line_may_come_in_escapes(text):
    guest = Guest(far_place()[0], JsonVoice)
    guest.type(json.dumps({"do": "say", "text": text}))
    await guest.sees(json.dumps({"chat": text, "player": "Ann"}))
    await guest.leaves()


async def told_at(place, voice):
    """What a voice says at a place that is left at once."""
    said = []

    async def write(data):
        said.append(data.decode())

    async def read():
        return b"quit\n" if isinstance(voice, PlainVoice) else b'{"do": "quit"}\n'

    voice.channel = Channel(read, write)
    await soon(visit(place, voice))
    return "".join(said).splitlines()


@pytest.mark.parametrize(
    ("kind", "line"),
    [(PlainVoice, "1 of 2 seats taken: Ann."), (JsonVoice, '{"room": ["Ann", null],')],
)
async def test_a_room_is_described_in_full_after_one_like_it_was_left(kind, line):
    voice = kind(None)
    first = await told_at(far_room(), voice)
    assert any(each.startswith(line) for each in first)
    assert await told_at(far_room(), voice) == first


async def test_a_second_game_says_whom_it_waits_for_though_the_seat_is_the_same():
    voice = PlainVoice(None)
    for name in ("Bob", "Cy"):
        place, log = far_place(setup_of(**{name: 1}, Ann=1), seats=(1,))
        log.set_present()
        told = await told_at(place, voice)
        assert f"Waiting for {name}." in told
        assert f"To let a bot take {name}'s seat, type: bot {name}" in told


async def test_json_tells_of_each_change_to_a_room():
    room = BareRoom(Roster((None, None, None)))
    opener = room.come("Ann")
    guest = Guest(room.come("Bob"), JsonVoice)
    await guest.sees('"room"')
    for setting, told in {
        "move=either": '"move": "either"',
        "board=quick": '"name": "Quick"',
        "clock=30": '"clock": 30',
    }.items():
        await opener.do(c.Set(setting))
        await guest.sees(told)
    room.come("Sue", sit=False)
    await guest.sees('"watching": ["Sue"]')
    await guest.leaves()


class Wave(c.Command, frozen=True):
    help = "wave NAME: wave at them."
    player: str = ""


class WavingMember(Member):
    kinds = (*Member.kinds, Wave)

    async def _carry_out(self, command):
        return Done(f"You wave at {command.player}.")


@pytest.mark.parametrize(
    ("voice", "line"), [(PlainVoice, "wave Bob"), (JsonVoice, '{"do": "wave", "player": "Bob"}')]
)
async def test_a_new_command_needs_no_code_in_a_front_end_of_lines(voice, line):
    guest = Guest(WavingMember(BareRoom(Roster((None, None))), Person("Ann"), sit=True), voice)
    guest.type("help" if voice is PlainVoice else '{"do": "help"}', line)
    await guest.sees("wave")
    await guest.sees("You wave at Bob.")
    await guest.leaves()
