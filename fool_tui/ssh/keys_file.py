"""The file of public keys that may log in, in OpenSSH's `authorized_keys` format.

Every option before a key is either honoured or makes it unusable. asyncssh has a parser too, but it
passes over the options that it doesn't know, which would let in more people than the file says.
"""

import contextlib
import ipaddress
import logging
import re
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from fnmatch import fnmatchcase
from pathlib import Path
from typing import NamedTuple

import asyncssh
import webencodings
from cryptography.hazmat.primitives.asymmetric.rsa import RSAPublicKey

from engine.errors import quote
from fool_tui.lan.addresses import IP, as_ip
from fool_tui.storage.disk import read_bytes
from fool_tui.storage.errors import FileError, show_path

log = logging.getLogger(__name__)

MAX_KEYS_BYTES = 2**20
MAX_PROBLEMS_SHOWN = 50
MIN_RSA_BITS = 1024

_KEY = re.compile(r"((?:ssh|ecdsa|sk|rsa)-[\w@.-]{1,60})[ \t]+(AAAA[^ \t]*)", re.A)
_OPTIONS = re.compile(r'((?:"(?:\\"|[^"])*+"|[^ \t"])++)[ \t]*')
_QUOTE = "put each value in straight double quotes, with a comma and no space between options"
# The first and last lines of a key in another format.
_BEGIN, _END = re.compile("-+ ?BEGIN |PuTTY-User-Key-File"), re.compile("-+ ?END |Private-MAC")
# What a line that holds no key of ours may hold, and the cure.
_INSTEAD = {
    "^-+ ?BEGIN .*PRIVATE KEY|^PuTTY": "this is a private key; ask its owner for the public one",
    "^-+ ?BEGIN SSH2 ": "this key is in PuTTY's format; convert it with ssh-keygen -i -f FILE",
    "^-+ ?BEGIN ": "this key is in PEM format; convert it with ssh-keygen -i -m PKCS8 -f FILE",
    "\0": "it is in UTF-16, as PowerShell's >> writes; add it again in UTF-8",
    r"[^\S \t]": "it has a no-break space or the like; type an ordinary space instead",
    _KEY.pattern: f"the options can't be read; {_QUOTE}, and a name after the key",
    r"^[A-Za-z0-9+/=]{16,}(\s|$)": "this is only part of a key, which begins with its type",
    "": "it holds no key; a key is one unwrapped line like ssh-ed25519 AAAA..., a comment has #",
}

_OPTION = re.compile(r'([\w-]+)(?:="((?:\\"|[^"])*+)")?(?:,|$)')
_WILDCARD = re.compile(r"(?=.*[*?])([0-9.*?]+|[0-9a-f*?]+|[0-9a-f.*?]*:[0-9a-f:.*?]*)")
_EXPIRY = re.compile(r"(\d{4})(\d\d)(\d\d)(?:(\d\d)(\d\d)(\d\d)?)?(Z|UTC)?", re.A | re.I)

_NO_CERTIFICATES = "is for certificates, which this server doesn't take; list each person's key"
_REFUSED = {
    "cert-authority": _NO_CERTIFICATES,
    "principals": _NO_CERTIFICATES,
    "command": "keeps the key for a command, and this server runs none; remove the option",
}
_NEVER_DONE = ("agent-forwarding", "port-forwarding", "x11-forwarding", "user-rc")
_FLAGS = {
    "restrict": {"terminal": False},
    "no-pty": {"terminal": False},
    "pty": {"terminal": True},
    "no-touch-required": {"needs_touch": False},
    "touch-required": {"needs_touch": True},
    "verify-required": {"needs_pin": True},
    # The server never forwards anything or runs a start-up file, so these change nothing.
    **{no + name: {} for name in _NEVER_DONE for no in ("", "no-")},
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


def _read_options(text: str) -> KeyOptions:
    options, position = KeyOptions(), 0
    while position < len(text):
        if not (found := _OPTION.match(text, position)):
            raise UnusableKey(f"can't read the options at {quote(text[position:])}; {_QUOTE}")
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
    if _WILDCARD.fullmatch(pattern):
        return text
    try:
        ipaddress.ip_network(pattern)
    except ValueError:
        raise UnusableKey(
            f"{quote(text)} in the option from is not an address, a network such as 10.0.0.0/8 "
            "or a pattern such as 10.0.*; host names are not looked up"
        ) from None
    return text


def _matches(pattern: str, ip: IP) -> bool:
    if _WILDCARD.fullmatch(pattern):
        return fnmatchcase(str(ip), pattern)
    return ip in ipaddress.ip_network(pattern)


def _read_expiry(text: str) -> datetime:
    if found := _EXPIRY.fullmatch(text):
        year, month, day, hour, minute, second = (int(part or 0) for part in found.groups()[:6])
        with contextlib.suppress(ValueError, OverflowError, OSError):
            moment = datetime(year, month, day, hour, minute, second)
            # Not every system knows its own time zone so far ahead, and there it doesn't matter.
            return moment.replace(tzinfo=UTC) if found[7] or year >= 3000 else moment.astimezone()
    raise UnusableKey(
        f"{quote(text)} in the option expiry-time is not a time; "
        "write YYYYMMDD or YYYYMMDDHHMM[SS], with a Z after it for UTC"
    )


class ListedKey(NamedTuple):
    line: int
    key: asyncssh.SSHKey
    options: KeyOptions


class KeysFile:
    """The file is read again for each key that is offered, so an edit needs no restart."""

    def __init__(self, path: Path) -> None:
        """Raises FileError if the file lists no key that can be used."""
        self._path, self._name = path, show_path(path)
        self._data: bytes | None = None
        self._keys, problems = parse_keys(read_bytes(path, MAX_KEYS_BYTES))
        if not self._keys:
            causes = "\n  ".join(problems) or "put in the lines of your friends' .pub files"
            raise FileError(f"{self._name} holds no public key that can be used: {causes}")
        self._refresh()

    def options_for(self, key: asyncssh.SSHKey, address: str) -> KeyOptions | None:
        """The options of the first line that lets this key in from this address, if one does."""
        self._refresh()
        for line, listed, options in self._keys:
            if listed.public_data == key.public_data:
                if not (refusal := options.refusal(address)):
                    return options
                log.warning("%s: refused by %s, line %d: %s", address, self._name, line, refusal)
        return None

    def _refresh(self) -> None:
        try:
            data, failures = read_bytes(self._path, MAX_KEYS_BYTES), []
        except FileError as error:
            data, failures = None, [f"{error}; no key gets in until that is mended"]
        if data != self._data:
            self._data, (self._keys, problems) = data, parse_keys(data or b"")
            log.info("keys listed in %s: %d", self._name, len(self._keys))
            for problem in *failures, *(f"{self._name}, {each}" for each in problems):
                log.warning("%s", problem)


def parse_keys(data: bytes) -> tuple[list[ListedKey], list[str]]:
    """The keys that a file lists, and a sentence for each line that won't do what was meant."""
    keys, problems = [], []
    in_block = stray_options = False
    text, _ = webencodings.decode(data, webencodings.UTF8)
    for number, raw in enumerate(text.split("\n" if "\n" in text else "\r"), 1):
        # Joining files leaves byte order marks, and half of a UTF-16 line end, before a line.
        if not (line := raw.strip("\0\ufeff \t\r").strip()) or line.startswith("#"):
            continue
        if in_block and not _KEY.search(line):
            in_block = not _END.match(line)
            continue
        in_block = bool(_BEGIN.match(line))
        # Without the options that were wrapped away from it, a key would allow too much.
        is_option = re.split(r"[=,\s]", line.lower())[0] in (*_REFUSED, *_FLAGS, *_VALUED)
        cut_off, stray_options = stray_options, is_option and "AAAA" not in line
        try:
            key, options, comment = _read_line(line)
            if cut_off:
                raise UnusableKey("this key's options are on the line before; join the lines")
        except UnusableKey as error:
            problems.append(f"line {number}: {error}")
            continue
        keys.append(ListedKey(number, key, options))
        if _KEY.search(comment):
            problems.append(f"line {number}: only its first key counts; give each key a line")
        if expired := options.expired():
            problems.append(f"line {number}: {expired}")
    if (more := len(problems) - MAX_PROBLEMS_SHOWN) > 0:
        problems[MAX_PROBLEMS_SHOWN:] = [f"and {more:,} more lines like these"]
    return keys, problems


def _read_line(line: str) -> tuple[asyncssh.SSHKey, KeyOptions, str]:
    """A line's key, options and comment."""
    options, rest = "", line
    if not _KEY.match(line) and (found := _OPTIONS.match(line)):
        options, rest = found[1], line[found.end() :]
    if "\0" in line or not (fields := _KEY.match(rest)):
        raise UnusableKey(next(cure for sign, cure in _INSTEAD.items() if re.search(sign, line)))
    key, allowed = _read_key(fields[1], fields[2]), _read_options(options)
    if allowed.needs_pin and not key.algorithm.startswith(b"sk-"):
        raise UnusableKey("the option verify-required asks for a PIN, which only a FIDO key has")
    return key, allowed, rest[fields.end() :]


def _read_key(kind: str, encoded: str) -> asyncssh.SSHKey:
    if "-cert-" in kind:
        raise UnusableKey("this is a certificate; list the key itself, from its .pub file")
    if kind == "ssh-dss":
        raise UnusableKey("DSA is too weak; ask for a new key, from ssh-keygen -t ed25519")
    try:
        key = asyncssh.import_public_key(f"{kind} {encoded}")
    except (ValueError, OverflowError):
        raise UnusableKey(f"this is not a whole {kind} key; is it cut short, or wrapped?") from None
    rsa = key.pyca_key if key.algorithm == b"ssh-rsa" else None
    if isinstance(rsa, RSAPublicKey) and rsa.key_size < MIN_RSA_BITS:
        raise UnusableKey(f"an RSA key needs at least {MIN_RSA_BITS} bits; ask for a new key")
    return key
