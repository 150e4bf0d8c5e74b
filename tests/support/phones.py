"""A browser's side of the WebSocket, without the browser."""

import secrets

import aiohttp

from fool_tui.budget import Budget
from fool_tui.web.session import MESSAGE_RATE
from tests.support.waiting import soon, until


class Phone:
    """`room` and `game` are the latest views, and `heard` is every other message."""

    def __init__(self, link, name=None, **options):
        self.base, _, self.token = link.partition("#")
        self.name, self.secret, self._options = name, secrets.token_hex(16), options
        self.room = self.game = self._session = None
        self.heard = []

    async def connect(self, **hello):
        await self.drop()
        self._session, self.room, self.game = aiohttp.ClientSession(), None, None
        self.socket = await self._session.ws_connect(f"{self.base}socket", **self._options)
        await self.send(**{"link": self.token, "secret": self.secret, "name": self.name} | hello)
        await self.take()
        return self

    async def drop(self):
        if self._session:
            await self._session.close()

    async def send(self, **message):
        await self.socket.send_json(message)

    async def take(self):
        message = await soon(self.socket.receive_json())
        if "room" in message or "game" in message:
            self.room, self.game = message.get("room"), message.get("game")
        else:
            self.heard.append(message)
        return message

    async def until(self, condition):
        while not condition():
            await self.take()

    async def next(self, key):
        while key not in (message := await self.take()):
            pass
        return message[key]

    async def settle(self):
        """Take in all that the server has to say so far."""
        await self.send(do="ping")
        await self.next("pong")

    async def play(self):
        """Take the first option of each question, to the end of the game."""
        burst, rate = MESSAGE_RATE  # which a long game would exceed, at this speed
        answered, budget = None, Budget(burst // 2, rate)
        while not (self.game and self.game["ending"]):
            if self.is_asked and answered != self.game["next_event"]:
                answered = self.game["next_event"]
                await until(budget.spend)
                await self.answer()
            await self.take()

    async def answer(self):
        option = next((name for name, *_ in self.game["question"]["options"]), None)
        await self.send(do="answer", event=self.game["next_event"], **{"with": option})

    @property
    def is_asked(self):
        return bool(self.game and self.can("answer"))

    def can(self, tag):
        return tag in (self.game or self.room)["can"]
