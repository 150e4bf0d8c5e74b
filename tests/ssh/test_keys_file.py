"""A keys file lets in only whom it says, and names every line that it can't use."""

import hashlib
import struct
import textwrap
import time
from base64 import b64encode
from datetime import UTC, datetime, timedelta

import asyncssh
import pytest
from asyncssh.packet import MPInt, String
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from hypothesis import given
from hypothesis import strategies as st

from fool_tui.ssh.keys_file import MAX_PROBLEMS_SHOWN, KeysFile, parse_keys
from fool_tui.storage.errors import FileError
from tests.support.ssh import Served, make_key, needs

ANN_KEY, BOB_KEY = (asyncssh.generate_private_key("ssh-ed25519") for _ in range(2))
ANN, BOB = (key.export_public_key().decode().strip() for key in (ANN_KEY, BOB_KEY))


def line_of(kind, *parts):
    return f"{kind} {b64encode(String(kind) + b''.join(parts)).decode()}"


def lets_in(text, address="10.1.2.3"):
    keys, _ = parse_keys(text if isinstance(text, bytes) else text.encode())
    return any(
        each.key.public_data == ANN_KEY.public_data and not each.options.refusal(address)
        for each in keys
    )


@pytest.mark.parametrize(
    ("options", "allowed"),
    [
        ('from="10.1.2.3"', True),
        ('FROM="10.1.2.4"', False),
        ('From="10.9.9.9,10.1.2.0/24"', True),
        ('from="10.1.?.*"', True),
        ('from="10.1.2.3?"', False),
        ('from="*,!10.1.0.0/16"', False),
        ('from="!10.9.9.9"', False),
        ('from="fd00::/8"', False),
        ('expiry-time="20200101"', False),
        ('EXPIRY-TIME="20200101Z"', False),
        ('expiry-time="299901011200"', True),
        ('expiry-time="99991231235959Z"', True),
        ('expiry-time="20200101",expiry-time="29990101"', False),
        ("restrict,pty,no-X11-forwarding,no-user-rc,agent-forwarding,port-forwarding", True),
        (r'environment="A=b, \"c\" d",permitopen="h:1",permitlisten="2",tunnel="0"', True),
    ],
)
def test_an_option_is_honoured(options, allowed):
    assert len(parse_keys(f"{options} {ANN}".encode())[0]) == 1
    assert lets_in(f"{options}\t{ANN} ann's \"laptop") == allowed


def test_an_address_matches_however_the_socket_spells_it():
    assert lets_in(f'from="10.1.2.*" {ANN}', "::ffff:10.1.2.3")
    assert lets_in(f'from="FE80:0::1" {ANN}', "fe80::1%eth0")
    assert not lets_in(f'from="*" {ANN}', "?")


@pytest.mark.skipif(not hasattr(time, "tzset"), reason="needs tzset")
def test_an_expiry_is_in_local_time_unless_it_ends_in_z(monkeypatch):
    soon = f"{datetime.now(UTC) + timedelta(hours=2):%Y%m%d%H%M}"
    with monkeypatch.context() as patch:
        patch.setenv("TZ", "EAST-10")
        time.tzset()
        allowed = [lets_in(f'expiry-time="{soon}{zone}" {ANN}') for zone in ("", "Z")]
    time.tzset()
    assert allowed == [False, True]


@pytest.mark.parametrize(
    ("text", "causes"),
    [
        (f'command="backup" {ANN}', ["runs none"]),
        (f"Cert-Authority {ANN}", ["certificates"]),
        (f'principals="ann" {ANN}', ["certificates"]),
        (f"verify-required {ANN}", ["only a FIDO key"]),
        (line_of("ssh-dss", *map(MPInt, (23, 11, 4, 8))), ["DSA"]),
        (f'form="10.0.0.1" {ANN}', ["'form' is neither an option"]),
        (f'from="*,!evil.example" {ANN}', ["host names are not looked up"]),
        (f'from="*.de" {ANN}', ["host names are not looked up"]),
        (f'from="10.1.2.3/8" {ANN}', ["not an address"]),
        (f'from="" {ANN}', ["not an address"]),
        (f'from="*",from="*" {ANN}', ["twice"]),
        (f"from=10.1.2.3 {ANN}", ["straight double quotes"]),
        (f"from=“10.1.2.3” {ANN}", ["straight double quotes"]),
        (f'from="10.1.2.3 {ANN}', ["straight double quotes"]),
        (f'no-pty, from="10.9.9.9" {ANN}', ["no space between"]),
        (f"from {ANN}", ["needs a value"]),
        (f'pty="no" {ANN}', ["takes no value"]),
        (f'expiry-time="2999-01-01" {ANN}', ["YYYYMMDD"]),
        (f'expiry-time="29991301" {ANN}', ["YYYYMMDD"]),
        (f'expiry-time="20200101Z" {ANN}', ["expired on 2020-01-01"]),
        (f"Ann's key: {ANN}", ["a name after the key"]),
        (ANN.replace(" ", "\xa0"), ["no-break space"]),
        (f"{ANN[:50]}\n{ANN[50:]}", ["wrapped", "only part of a key"]),
        (ANN.replace(" ", "\n"), ["holds no key", "only part of a key"]),
        (f'from="10.9.9.9"\n{ANN}', ["holds no key", "options are on the line before"]),
        (ANN.replace("ssh-ed25519", "ssh-rsa"), ["not a whole ssh-rsa key"]),
        (ANN.replace("ed25519", "ed25519-cert-v01@openssh.com"), ["is a certificate"]),
        (f"{BOB} bob@home{ANN}", ["only its first key counts"]),
        (line_of("ssh-rsa", MPInt(65537), MPInt(2**767 + 1)), ["at least 1024 bits"]),
        (ANN_KEY.export_public_key("rfc4716").decode(), ["PuTTY's format"]),
        (ANN_KEY.export_public_key("pkcs8-pem").decode(), ["PEM format"]),
        (ANN_KEY.export_private_key().decode(), ["private key"]),
        ("PuTTY-User-Key-File-3: ssh-ed25519\nPublic-Lines: 2\nPrivate-MAC: 00", ["private key"]),
        (f"{ANN}\r\n".encode("utf-16"), ["UTF-16"]),
        (f"{ANN}\r\n".encode("utf-16-le"), ["UTF-16"]),
    ],
    ids=lambda value: value[0] if isinstance(value, list) else "",
)
def test_an_unusable_line_is_named_with_its_cause_and_spoils_no_other(text, causes):
    middle = text if isinstance(text, bytes) else f"{text}\n".encode()
    data = f"# friends\n{BOB}\n".encode() + middle + f"{BOB} last\n".encode()
    keys, problems = parse_keys(data)
    assert not lets_in(data)
    assert (keys[0].line, keys[-1].line) == (2, data.count(b"\n"))
    assert len(problems) == len(causes), problems
    for number, (problem, cause) in enumerate(zip(problems, causes, strict=True), 3):
        assert problem.startswith(f"line {number}: ")
        assert cause in problem


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_a_file_is_read_as_any_editor_saves_it(encoding, end):
    keys, problems = parse_keys(end.join([f"  {BOB} Zoë ", "", "\t# é", ANN]).encode(encoding))
    assert ([each.line for each in keys], problems) == ([1, 4], [])


def test_a_comment_ends_only_at_the_end_of_its_line():
    assert not lets_in(f"# gone:\u2028{ANN}\n# gone:\r{ANN}\n")


@given(st.lists(st.sampled_from([ANN, ANN[:40], "from=", *'",\\ \n\0\x1b\x85#', "no-pty", "é"])))
def test_any_text_gives_keys_or_printable_problems(parts):
    assert all(problem.isprintable() for problem in parse_keys("".join(parts).encode())[1])


def test_a_file_with_no_usable_key_gives_every_cause_up_to_a_limit(tmp_path):
    (tmp_path / "keys").write_text(textwrap.fill(ANN, 60) + "\nwords" * MAX_PROBLEMS_SHOWN)
    with pytest.raises(FileError, match=r"(?s)line 1: .*wrapped.*line 2: .*and 2 more lines"):
        KeysFile(tmp_path / "keys")


def gets_in(served, key):
    """With a command, which any guest is refused only after logging in."""
    error = served.run("Ann", "-oBatchMode=yes", key=key, command=["true"]).stderr
    assert served.process.poll() is None
    return "Permission denied" not in error


@needs("ssh")
def test_each_edit_takes_effect_at_once_and_none_opens_the_server(tmp_path):
    ann, bob = (make_key(tmp_path / name).with_suffix(".pub").read_text() for name in "ab")
    keys = tmp_path / "keys"
    keys.write_text(f'{ann}FROM="127.0.0.2" {bob}expiry-time="20200101" {bob}what?\n')
    with Served(tmp_path, "--authorized-keys", keys) as served:
        assert f"{keys}, line 4: it holds no key" in served.log
        assert [gets_in(served, key) for key in "ab"] == [True, False]
        assert "line 2: its from option doesn't allow this address" in served.log
        keys.write_text(bob)
        assert [gets_in(served, key) for key in "ab"] == [False, True]
        for spoil in (lambda: keys.write_text(""), keys.unlink, keys.mkdir):
            spoil()
            assert [gets_in(served, key) for key in ("b", None)] == [False, False]
        assert served.log.count("no key gets in until that is mended") == 1
        keys.rmdir()
        keys.write_text(f"restrict {ann}restrict,pty {bob}")
        assert "PTY allocation request failed" in served.run("Ann", "-tt", key="a").stderr
        with served.client("Bob", key="b") as client:
            client.wait_for("Open a new table")


class Token(asyncssh.SSHKeyPair):
    """A FIDO key in software, whose signatures say whether it was touched and given its PIN."""

    TOUCHED, VERIFIED = 1, 4
    flags = 0
    KIND = b"sk-ssh-ed25519@openssh.com"

    def __init__(self):
        self._secret = Ed25519PrivateKey.generate()
        parts = String(self._secret.public_key().public_bytes_raw()), String("ssh:")
        self.line = line_of(self.KIND.decode(), *parts)
        public = String(self.KIND) + b"".join(parts)
        super().__init__(self.KIND, self.KIND, [self.KIND], [self.KIND], public, None)

    def sign(self, data):
        flags_and_counter = struct.pack(">BI", self.flags, 1)
        signed = (
            hashlib.sha256(b"ssh:").digest() + flags_and_counter + hashlib.sha256(data).digest()
        )
        return String(self.KIND) + String(self._secret.sign(signed)) + flags_and_counter


async def test_a_fido_key_needs_the_touch_and_the_pin_that_its_line_asks_for(tmp_path):
    async def gets_in(options, flags):
        keys.write_text(f"{options} {token.line}")
        token.flags = flags
        how = {"client_keys": [token], "known_hosts": None, "agent_path": None, "config": None}
        try:
            async with asyncssh.connect("127.0.0.1", served.port, username="Ann", **how):
                return True
        except asyncssh.PermissionDenied:
            return False

    token, keys = Token(), tmp_path / "keys"
    keys.write_text(token.line)
    with Served(tmp_path, "--authorized-keys", keys) as served:
        assert not await gets_in("", 0)
        assert await gets_in("no-touch-required", 0)
        assert not await gets_in("verify-required", Token.TOUCHED)
        assert await gets_in("Verify-Required", Token.TOUCHED | Token.VERIFIED)
