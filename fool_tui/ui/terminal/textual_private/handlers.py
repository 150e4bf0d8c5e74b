"""Saves Textual two searches that it would repeat for every message.

It looks through all of a widget's base classes for handlers, and it reads the signature of whatever
is given to `call_later`.
"""

from collections.abc import Callable, Iterator
from functools import cache, partial
from typing import Any

from textual.events import Callback
from textual.message import Message
from textual.message_pump import MessagePump

_search = MessagePump._get_dispatch_methods


def remember_handlers() -> None:
    """For all widgets in this process."""
    MessagePump._get_dispatch_methods = _handlers  # type: ignore[assignment]
    MessagePump.call_later = _call_later  # type: ignore[assignment]


def _call_later(pump: MessagePump, callback: Callable[..., Any], *args: Any, **named: Any) -> bool:
    call = partial(callback, *args, **named)
    call._param_count = 0  # type: ignore[attr-defined]
    return pump.post_message(Callback(call))


def _handlers(pump: MessagePump, name: str, message: Message) -> Iterator[tuple[type, Any]]:
    named = _named(type(pump), name, type(message))  # type: ignore[arg-type]
    if named is None:
        yield from _search(pump, name, message)
    for owner, handler in named or ():
        if message._no_default_action:
            break
        yield owner, handler.__get__(pump, owner)


@cache
def _named(kind: type, name: str, message: type) -> list[tuple[type, Callable[..., Any]]] | None:
    """None if there is an `@on` handler, whose selector must be tried each time."""
    named = []
    for owner in kind.__mro__:
        own = vars(owner)
        if issubclass(message, tuple(own.get("_decorated_handlers") or ())):
            return None
        handler = own.get(f"_{name}") or own.get(name)
        if handler and not getattr(handler, "_textual_on", None):
            named.append((owner, handler))
    return named
