"""Fool's Journey as pure values and functions. The names here are the public API."""

from engine.board import CLASSIC, Board
from engine.bots import Bot, make_bot
from engine.errors import FoolError, Refusal, SetupError
from engine.events import Choice, Event, Throw
from engine.history import History, Step
from engine.house_rules import HouseRules
from engine.rules import apply, fold, start
from engine.setup import Player, Setup
from engine.state import Pawn, Question, State

__all__ = [
    "CLASSIC",
    "Board",
    "Bot",
    "Choice",
    "Event",
    "FoolError",
    "History",
    "HouseRules",
    "Pawn",
    "Player",
    "Question",
    "Refusal",
    "Setup",
    "SetupError",
    "State",
    "Step",
    "Throw",
    "apply",
    "fold",
    "make_bot",
    "start",
]
