"""The session loop at a table that others share, over a channel that is not standard input."""

import asyncio
import json

import pytest

from engine import FoolError, Player, Refusal, Throw
from fool_tui.lines.channel import Channel
from fool_tui.lines.json_voice import JsonVoice
from fool_tui.lines.plain_voice import PlainVoice
from fool_tui.lines.visit import visit
from fool_tui.storage.game_file import GameFile
from fool_tui.storage.records import Header, pack_event
from fool_tui.table.base import Table
from fool_tui.table.room import Room
from fool_tui.table.updates import Appended, Changed, Notice, Said, Stopped
from tests.support.games import setup_of


class FarTable(Table):
    """Its events arrive when the test says so, as they would from a slow peer."""

    networked = True
    absent = frozenset()
    seats = frozenset([0])

    def __init__(self, **starts):
        super().__init__(GameFile.create(Header(setup_of(**starts or {"Ann": 1, "Bob": 1}))))
        self.asked, self.closed = [], False

    def start(self):
        pass

    def answer(self, answer=None):
        self.asked.append(answer)

    def say(self, text):
        self.publish(Said("Ann", text))

    def hand_over(self, seat):
        self.publish(Notice(f"Seat {seat} goes to a bot."))

    def deliver(self, *faces):
        self.file.append(pack_event(Throw(self.history.state.question.seat, faces)))
        self.publish(Appended(self.history.count, self.history.steps[-1]))

    async def close(self):
        self.closed = True
        self.file.close()


class FarRoom(Room):
    def __init__(self):
        super().__init__()
        self.players, self.my_seat, self.is_opener = [Player("Ann"), None], 0, True
        self.invitation = [("Code", "sun-moon")]
        self.closed = False

    def seat(self, seat, player):
        self.players[seat] = player
        self.publish(Changed())

    def set_me(self, name, pawn):
        self.seat(0, Player(name, pawn=pawn))

    def set_bot(self, seat, level):
        self.seat(seat, Player("Page", bot=level))

    def set_game(self, board, rules, hints):
        raise NotImplementedError

    def begin(self):
        if None in self.players:
            raise Refusal("a game takes two")
        self.table = FarTable(**{player.name: 1 for player in self.players})
        self.publish(Changed())

    def say(self, text):
        self.publish(Said("Ann", text))

    async def close(self):
        self.closed = True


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
        async with asyncio.timeout(30):
            while (at := self.text.find(wanted, self._seen)) < 0:
                self._wrote.clear()
                await self._wrote.wait()
        self._seen = at + len(wanted)

    async def leaves(self):
        self.keys.feed_eof()
        await asyncio.wait_for(self.visit, 30)


async def test_an_answer_on_its_way_is_not_asked_for_again_and_later_ones_wait():
    guest = Guest(table := FarTable(), JsonVoice)
    guest.type("", "", json.dumps({"do": "say", "text": "灯里"}, ensure_ascii=False))
    await guest.sees(json.dumps({"chat": "灯里", "player": "Ann"}))
    table.deliver(1, 1)
    await guest.sees('"event": 1')
    assert (table.asked, guest.text.count('"ask"')) == ([None], 1)
    table.deliver(2, 2)
    await guest.sees('"ask"')
    assert table.asked == [None, None]
    guest.visit.cancel()
    await asyncio.wait([guest.visit])
    assert table.closed


async def test_news_is_told_while_a_question_waits_and_doesnt_repeat_it():
    guest = Guest(table := FarTable())
    await guest.sees("Press Enter")
    table.publish(Said("Bob", "[red]hello"))
    table.publish(Notice("Cy is watching."))
    await guest.sees("Bob says: [red]hello\nCy is watching.\n")
    await guest.leaves()
    assert guest.text.count("Press Enter") == 1


async def test_an_absent_player_is_named_and_their_seat_can_go_to_a_bot():
    table = FarTable()
    table.deliver(1, 1)
    guest = Guest(table, typed=True)
    await guest.sees("Waiting for Bob.")
    guest.type("")
    await guest.sees("the game waits for Bob")
    table.absent = frozenset([1])
    table.publish(Changed())
    await guest.sees("Bob is away. To let a bot take the seat, type: bot Bob")
    guest.type("bot Zed", "bot bob", "quit")
    await guest.sees("no player is named 'Zed'")
    await guest.sees("Seat 1 goes to a bot.")
    await guest.leaves()
    assert table.asked == []


async def test_a_player_whose_input_ends_leaves_once_the_last_answer_has_landed():
    guest = Guest(table := FarTable(), JsonVoice)
    guest.type("")
    guest.keys.feed_eof()
    while not table.asked:
        await asyncio.sleep(0)
    await asyncio.wait([guest.visit], timeout=0.05)
    assert not table.closed
    table.deliver(1, 1)
    await guest.visit
    assert (table.closed, table.history.state.question.seat) == (True, 1)


async def test_plain_mode_says_who_is_back():
    guest = Guest(table := FarTable(), typed=True)
    for absent, words in (({1}, "Bob is away."), (set(), "Bob is back.")):
        table.absent = frozenset(absent)
        table.publish(Changed())
        await guest.sees(words)
    await guest.leaves()


async def test_a_spectator_with_no_input_sees_the_end():
    table = FarTable(Ann=86, Bob=1)
    table.seats = frozenset()
    guest = Guest(table, JsonVoice)
    guest.keys.feed_eof()
    await guest.sees('"game"')
    table.deliver(2, 2)
    await guest.leaves()
    assert json.loads(guest.text.splitlines()[-1])["winner"] == "Ann"


async def test_a_stopped_game_is_an_error_after_what_came_before():
    guest = Guest(table := FarTable())
    await guest.sees("Press Enter")
    table.deliver(1, 1)
    table.publish(Stopped("Bob signed two events"))
    with pytest.raises(FoolError, match="Bob signed two events"):
        await guest.leaves()
    assert ("Ann walks" in guest.text, table.closed) == (True, True)


async def test_the_room_begins_when_full_and_keeps_piped_answers_for_the_game():
    guest = Guest(room := FarRoom())
    guest.type("", "start", "name Ada")
    await guest.sees("Code: sun-moon")
    await guest.sees("Sorry, a game takes two.")
    await guest.sees("1 of 2 seats taken: Ada.")
    guest.type("add Random")
    await guest.sees("Ada, on 1: roll two dice")
    guest.type("quit")
    await guest.leaves()
    assert (room.table.asked, room.table.closed, room.closed) == ([None], True, False)


async def test_quitting_the_room_closes_it():
    guest = Guest(room := FarRoom())
    guest.type("help", "quit")
    await guest.leaves()
    assert ("start: begin" in guest.text, room.closed) == (True, True)
