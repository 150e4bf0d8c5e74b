"""The options before a key in an `authorized_keys` file, as sshd(8) describes them.

Every option is either honoured or makes its key unusable. asyncssh has a parser too, but it
passes over the options that it doesn't know, which would let in more people than the file says.
"""

import contextlib
import ipaddress
import re
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from fnmatch import fnmatchcase

from engine.errors import quote
from fool_tui.lan.addresses import IP, as_ip

_OPTION = re.compile(r'([\w-]+)(?:="((?:\\"|[^"])*+)")?(?:,|$)')
_WILDCARD = re.compile(r"[0-9.*?]+|[0-9a-f*?]+|[0-9a-f.*?]*:[0-9a-f:.*?]*")
_EXPIRY = re.compile(r"(\d{4})(\d\d)(\d\d)(?:(\d\d)(\d\d)(\d\d)?)?(Z|UTC)?", re.A | re.I)

_NO_CERTIFICATES = "is for certificates, which this server doesn't take; list each person's key"
_REFUSED = {
    "cert-authority": _NO_CERTIFICATES,
    "principals": _NO_CERTIFICATES,
    "command": "keeps the key for a command, and this server runs none; remove the option",
}
_FLAGS = {
    "restrict": {"terminal": False},
    "no-pty": {"terminal": False},
    "pty": {"terminal": True},
    "no-touch-required": {"needs_touch": False},
    "touch-required": {"needs_touch": True},
    "verify-required": {"needs_pin": True},
    # The server never forwards anything or runs a start-up file, so these change nothing.
    **{
        prefix + name: {}
        for name in ("agent-forwarding", "port-forwarding", "x11-forwarding", "user-rc")
        for prefix in ("", "no-")
    },
}
# The same goes for all but the first two of these. By default sshd ignores `environment` too.
_VALUED = ("from", "expiry-time", "environment", "permitlisten", "permitopen", "tunnel")


class UnusableKey(ValueError):
    """A line of a keys file that lets nobody in. The message gives the cause and the cure."""


@dataclass(frozen=True)
class KeyOptions:
    sources: tuple[str, ...] = ()  # the patterns of `from`
    expiry: datetime | None = None
    terminal: bool = True
    needs_touch: bool = True  # for a FIDO key
    needs_pin: bool = False  # likewise

    def expired(self) -> str | None:
        if self.expiry and datetime.now(UTC) > self.expiry:
            return f"the key expired on {self.expiry:%Y-%m-%d at %H:%M %Z}"
        return None

    def refusal(self, address: str) -> str | None:
        """Why the key can't be used now from this address, if it can't."""
        if self.sources:
            ip = as_ip(address.partition("%")[0])
            matched = [each for each in self.sources if ip and _matches(each.lstrip("!"), ip)]
            if not matched or any(each.startswith("!") for each in matched):
                return "its from option doesn't allow this address"
        return self.expired()


def is_option(word: str) -> bool:
    """Whether a word begins with the name of an option."""
    return re.split("[=,]", word.lower())[0] in (*_REFUSED, *_FLAGS, *_VALUED)


def parse_options(text: str) -> KeyOptions:
    options, position = KeyOptions(), 0
    while position < len(text):
        if not (found := _OPTION.match(text, position)):
            raise UnusableKey(
                f"can't read the options at {quote(text[position:])}; put each value in "
                "straight double quotes, with a comma and no space between options"
            )
        options, position = _apply(options, found[1].lower(), found[2]), found.end()
    return options


def _apply(options: KeyOptions, name: str, value: str | None) -> KeyOptions:
    if name in _REFUSED:
        raise UnusableKey(f"the option {name} {_REFUSED[name]}")
    if name in _FLAGS:
        if value is not None:
            raise UnusableKey(f"the option {name} takes no value")
        return replace(options, **_FLAGS[name])  # type: ignore[arg-type]
    if name not in _VALUED:
        raise UnusableKey(f"{quote(name)} is neither an option nor a type of key")
    if value is None:
        raise UnusableKey(f'the option {name} needs a value, as in {name}="..."')
    if name == "from":
        if options.sources:
            raise UnusableKey("the option from is given twice; put all the addresses in one")
        return replace(options, sources=tuple(map(_read_source, value.lower().split(","))))
    if name == "expiry-time":
        expiry = _read_expiry(value)
        return replace(options, expiry=min(expiry, options.expiry or expiry))
    return options


def _read_source(text: str) -> str:
    pattern = text.removeprefix("!")
    if _is_wildcard(pattern) and _WILDCARD.fullmatch(pattern):
        return text
    try:
        ipaddress.ip_network(pattern)
    except ValueError:
        raise UnusableKey(
            f"{quote(text)} in the option from is not an address, a network such as 10.0.0.0/8 "
            "or a pattern such as 10.0.*; host names are not looked up"
        ) from None
    return text


def _is_wildcard(pattern: str) -> bool:
    return "*" in pattern or "?" in pattern


def _matches(pattern: str, ip: IP) -> bool:
    if _is_wildcard(pattern):
        return fnmatchcase(str(ip), pattern)
    return ip in ipaddress.ip_network(pattern)


def _read_expiry(text: str) -> datetime:
    if found := _EXPIRY.fullmatch(text):
        year, month, day, hour, minute, second = (int(part or 0) for part in found.groups()[:6])
        with contextlib.suppress(ValueError, OverflowError, OSError):
            moment = datetime(year, month, day, hour, minute, second)
            if found[7]:
                return moment.replace(tzinfo=UTC)
            # Not every system knows its own time zone so far ahead, and there it doesn't matter.
            return moment.astimezone() if year < 3000 else moment.replace(tzinfo=UTC)
    raise UnusableKey(
        f"{quote(text)} in the option expiry-time is not a time; "
        "write YYYYMMDD or YYYYMMDDHHMM[SS], with a Z after it for UTC"
    )
