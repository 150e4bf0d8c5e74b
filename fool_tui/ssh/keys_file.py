"""The file of public keys that may log in, in OpenSSH's `authorized_keys` format."""

import logging
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import asyncssh
import webencodings
from cryptography.hazmat.primitives.asymmetric.rsa import RSAPublicKey

from fool_tui.ssh.key_options import KeyOptions, UnusableKey, is_option, parse_options
from fool_tui.storage.disk import read_bytes
from fool_tui.storage.errors import FileError, show_path

log = logging.getLogger(__name__)

MAX_KEYS_BYTES = 2**20
MAX_PROBLEMS_SHOWN = 50
MIN_RSA_BITS = 1024

_KEY = re.compile(r"((?:ssh|ecdsa|sk|rsa)-[\w@.-]{1,60})[ \t]+(AAAA[^ \t]*)", re.A)
_OPTIONS = re.compile(r'((?:"(?:\\"|[^"])*+"|[^ \t"])++)[ \t]*')
_BASE64 = re.compile(r"[A-Za-z0-9+/]{16,}={0,2}(?:[ \t]|$)")
_PRIVATE = "this is a private key, which its owner should keep; ask for the public one"
# The first line of a key in another format, its last line, and what to do about it.
_OTHER_FORMATS = [
    ("-+ ?BEGIN .*PRIVATE KEY", "-+ ?END ", _PRIVATE),
    ("PuTTY-User-Key-File", "Private-MAC", _PRIVATE),
    (
        "-+ ?BEGIN SSH2 PUBLIC KEY",
        "-+ ?END ",
        "this key is in PuTTY's format; convert it with ssh-keygen -i -f FILE",
    ),
    (
        "-+ ?BEGIN .*PUBLIC KEY",
        "-+ ?END ",
        "this key is in PEM format; convert it with ssh-keygen -i -m PKCS8 -f FILE",
    ),
]


class ListedKey(NamedTuple):
    line: int
    key: asyncssh.SSHKey
    options: KeyOptions


class KeysFile:
    """The file is read again for each key that is offered, so an edit needs no restart."""

    def __init__(self, path: Path) -> None:
        """Raises FileError if the file lists no key that can be used."""
        self._path, self._name = path, show_path(path)
        self._data: bytes | None = read_bytes(path, MAX_KEYS_BYTES)
        self._keys, problems = parse_keys(self._data)
        if not self._keys:
            causes = "\n  ".join(problems) or "put in the lines of your friends' .pub files"
            raise FileError(f"{self._name} holds no public key that can be used: {causes}")
        self._report(problems)

    def options_for(self, key: asyncssh.SSHKey, address: str) -> KeyOptions | None:
        """The options of the first line that lets this key in from this address, if one does."""
        self._refresh()
        refusals = []
        for listed in self._keys:
            if listed.key.public_data == key.public_data:
                if not (refusal := listed.options.refusal(address)):
                    return listed.options
                refusals.append(f"line {listed.line}: {refusal}")
        for refusal in refusals:
            log.warning("%s: key refused by %s, %s", address, self._name, refusal)
        return None

    def _refresh(self) -> None:
        try:
            data = read_bytes(self._path, MAX_KEYS_BYTES)
        except FileError as error:
            if self._data is not None:
                log.warning("%s; no key gets in until that is mended", error)
            self._data, self._keys = None, []
            return
        if data != self._data:
            self._data = data
            self._keys, problems = parse_keys(data)
            log.info("%s has changed; keys listed: %d", self._name, len(self._keys))
            self._report(problems)

    def _report(self, problems: list[str]) -> None:
        for problem in problems:
            log.warning("%s, %s", self._name, problem)


def parse_keys(data: bytes) -> tuple[list[ListedKey], list[str]]:
    """The keys that a file lists, and a sentence for each line that won't do what was meant."""
    keys, problems = [], []
    block_end, stray_options = None, False
    for number, line in _lines(data):
        if block_end and not _KEY.search(line):
            block_end = None if re.match(block_end, line) else block_end
            continue
        block_end = None
        # Without the options that were wrapped away from it, a key would allow too much.
        cut_off, stray_options = stray_options, is_option(line.split()[0]) and "AAAA" not in line
        try:
            for start, end, cause in _OTHER_FORMATS:
                if re.match(start, line):
                    block_end = end
                    raise UnusableKey(cause)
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


def _lines(data: bytes) -> Iterator[tuple[int, str]]:
    """The lines that are neither blank nor comments, with their numbers."""
    text, _ = webencodings.decode(data, webencodings.UTF8)
    for number, raw in enumerate(text.split("\n" if "\n" in text else "\r"), 1):
        # Joining files leaves byte order marks, and half of a UTF-16 line end, before a line.
        line = raw.strip("\0\ufeff \t\r").strip()
        if line and not line.startswith("#"):
            yield number, line


def _read_line(line: str) -> tuple[asyncssh.SSHKey, KeyOptions, str]:
    """A line's key, options and comment."""
    if "\0" in line:
        raise UnusableKey("it is in UTF-16, as PowerShell's >> writes; add it again in UTF-8")
    options, rest = "", line
    if not _KEY.match(line) and (found := _OPTIONS.match(line)):
        options, rest = found[1], line[found.end() :]
    if not (fields := _KEY.match(rest)):
        raise UnusableKey(_why_no_key(line))
    key, allowed = _read_key(fields[1], fields[2]), parse_options(options)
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
        raise UnusableKey(
            f"this is not a whole {kind} key; it may be cut short, or wrapped on to the next line"
        ) from None
    rsa = key.pyca_key if key.algorithm == b"ssh-rsa" else None
    if isinstance(rsa, RSAPublicKey) and rsa.key_size < MIN_RSA_BITS:
        raise UnusableKey(f"an RSA key needs at least {MIN_RSA_BITS} bits; ask for a new key")
    return key


def _why_no_key(line: str) -> str:
    if any(char.isspace() and char not in " \t" for char in line):
        return "it has a no-break space or the like; type an ordinary space instead"
    if _KEY.search(line):
        return (
            "what comes before the key is not a list of options; put each value in straight "
            "double quotes, with a comma and no space between options, and a name after the key"
        )
    if _BASE64.match(line):
        return "this is only part of a key; a key is one line, which begins with its type"
    return "it holds no key; a key is one unwrapped line like ssh-ed25519 AAAA..., a comment has #"
