"""Whose a name is, and what a guest can do to their account."""

import asyncio
import threading
import time

import pytest
from asyncssh.saslprep import saslprep
from hypothesis import given
from hypothesis import strategies as st

from engine import Refusal
from fool_tui.server.limits import CODE_SECONDS, Limits, Throttle
from fool_tui.server.people import passphrases
from fool_tui.server.people.guest import Guest
from fool_tui.server.people.names import MAX_NAMES, Names
from fool_tui.server.store.accounts import ssh_spelling
from fool_tui.server.store.results import Part, PastGame
from fool_tui.server.store.store import Store

SECRET = "correct horse"


class Door:
    def __init__(self, folder):
        self._folder = folder
        self.open()

    def open(self, **limits):
        self.store, self.guests, self.sent_away = Store(self._folder), [], []
        self.names = Names(self.store, Limits(**limits), self.guests, lambda guest: None)

    def restart(self, **limits):
        self.store.close()
        self.open(**limits)

    async def guest(self, name, *keys, address="127.0.0.1"):
        guest = Guest(name, address, keys)
        guest.disconnect = lambda farewell: self.sent_away.append(guest)
        await self.names.log_in(guest)
        self.guests.append(guest)
        return guest


@pytest.fixture
def door(tmp_path, monkeypatch):
    monkeypatch.setattr(passphrases, "COST", (16, 1, 1))
    monkeypatch.setattr(Throttle, "FIRST_WAIT", 0.001)
    door = Door(tmp_path)
    yield door
    door.store.close()


@pytest.mark.parametrize("spelling", ["Ann", "ANN", "Аnn", "Ａｎｎ", "An\u200bn", "ΑΝΝ"])
async def test_a_name_is_its_first_keys_in_any_spelling(door, spelling):
    await door.guest("Ann", "a")
    door.restart()
    for keys in (), ("b",):
        other = await door.guest(spelling, *keys)
        assert (other.name_taken, other.account) == (True, None)
        assert other.name.startswith(f"{spelling} ")
    assert (await door.guest(spelling, "b", "a")).name == "Ann"


async def test_of_two_keys_that_ask_at_once_one_gets_the_name(door):
    guests = await asyncio.gather(door.guest("Ann", "a"), door.guest("ann", "b"))
    assert [guest.name_taken for guest in guests] == [False, True]
    assert len(door.store.accounts) == 1


async def test_someone_who_is_turned_down_picks_another_name(door):
    await door.guest("Ann", "a")
    await door.guest("Cy")
    other = await door.guest("ann", "b")
    for name, words in ("АNN", "belongs to someone else"), ("cy", "is here as"):
        with pytest.raises(Refusal, match=words):
            await door.names.pick(other, name)
    await door.names.pick(other, " Anna ")
    assert (other.name, other.name_taken, other.account.fingerprints) == ("Anna", False, {"b"})


async def test_a_keyless_guest_gives_way_to_the_key_that_takes_the_name(door):
    keyless, keyed = await door.guest("Ann"), await door.guest("ann", "a")
    assert (keyless.name, keyed.name) == ("Ann 2", "ann")


async def test_settings_follow_the_name(door):
    (await door.guest("Ann", "a")).settings.change(theme="light", bell=False)
    door.restart()
    ann, stranger = await door.guest("ann", "a"), await door.guest("ann", "b")
    assert (ann.settings.theme, ann.settings.bell) == ("light", False)
    assert stranger.settings.theme == "dark"


async def test_a_code_works_once_and_adds_one_key_and_nothing_else(door):
    ann, family = await door.guest("Ann", "a"), await door.guest("Family", "dad")
    await door.names.set_passphrase(family, SECRET)
    await door.names.redeem(await door.guest("Family", "b"), await door.names.new_code(family))
    parts = Part("Family", family.account.id, True, False), Part("Cy", None, False, True)
    await door.store.results.record(PastGame("g", 1, True, False, "play", "Family", parts))
    seat, code = family.identity, await door.names.new_code(ann)
    door.restart()
    dad, laptop = await door.guest("Family", "dad"), await door.guest("Family", "other", "b")
    await door.names.redeem(laptop, f" {code.upper().replace('-', ' ')} ")
    assert (laptop.name, dad.name) == ("Ann", "Family")
    assert "also logs in as Family" in door.names.describe(laptop)[-1]
    with pytest.raises(Refusal, match="wrong, used or too old"):
        await door.names.redeem(await door.guest("Eve", "e"), code)
    door.restart()
    ann, family = await door.guest("Ann", "b"), await door.guest("Family", "b")
    assert (ann.account.fingerprints, ann.account.passphrase) == ({"a", "b"}, None)
    assert (family.account.fingerprints, bool(family.account.passphrase)) == (
        {"dad", "b"},
        True,
    )
    assert [seat in each.identities for each in (ann, family)] == [False, True]
    assert [door.store.results.standing(each.account).wins for each in (ann, family)] == [0, 1]


async def test_a_reset_shuts_out_every_key_and_the_passphrase(door):
    finder = await door.guest("Ann", "lost")
    await door.names.set_passphrase(finder, SECRET)
    second = await door.guest("Ann", "2")
    await door.names.redeem(second, await door.names.new_code(finder))
    code = await door.names.reset(finder.account)
    assert door.sent_away == [finder, second]
    with pytest.raises(Refusal, match="belongs to someone else"):
        await door.names.set_passphrase(finder, "sent before the line closed")
    door.restart()
    for key in "lost", "2":
        finder = await door.guest("Ann", key)
        assert finder.name_taken
    with pytest.raises(Refusal, match="has no passphrase"):
        await door.names.give_passphrase(finder, SECRET)
    await door.names.redeem(ann := await door.guest("Ann"), code)
    assert "Set a passphrase now" in door.names.describe(ann)[0]


@pytest.mark.parametrize(
    ("name", "instead"),
    [
        ("O'Brien", "OBrien"),
        ("Zoë🦊", "Zoë"),
        ("-x -y", "x y"),
        ("علي 2", "علي"),
        ("🦊", "another"),
    ],
)
async def test_nobody_comes_to_own_a_name_that_ssh_cant_carry(door, name, instead):
    keyless, keyed = await door.guest("Ann"), await door.guest(name, "a")
    assert keyed.greeting[0].endswith(f"go by {instead}.")
    door.guests.remove(keyed)
    await door.names.pick(keyless, name)
    with pytest.raises(Refusal, match=f"go by {instead}"):
        await door.names.set_passphrase(keyless, SECRET)
    assert len(door.store.accounts) == 0


@given(st.text(st.characters() | st.sampled_from("aعא1 -'\u0651\u200c"), max_size=8))
def test_the_servers_library_takes_any_spelling_that_we_offer(name):
    saslprep(ssh_spelling(name))


async def test_names_that_look_alike_from_right_to_left_are_one(door):
    await door.guest("علي", "a")
    assert (await door.guest("علی", "b")).name_taken


async def test_two_stored_names_that_look_alike_each_stay_their_owners(door):
    for name, key in ("علي", "a"), ("علی", "b"):
        await door.store.accounts.create(name, key, None)
    door.restart()
    for name, key in ("علي", "a"), ("علی", "b"):
        assert (await door.guest(name, key)).account.name == name


async def test_a_muted_guest_cant_talk_through_names(door):
    eve, keyless = await door.guest("Eve", "e"), await door.guest("Zed")
    await door.store.sanctions.add("mute", "Eve", False, eve.keys)
    await door.store.sanctions.add("mute", "Zed", False, keyless.codes)
    with pytest.raises(Refusal, match="muted"):
        await door.names.pick(keyless, "You all smell")
    assert [(await door.guest(name, "e")).name for name in ("You smell", "eve")] == ["Guest", "Eve"]
    assert door.store.accounts.find("You smell") is None


async def test_a_code_runs_out_and_a_new_one_ends_the_old(door, monkeypatch):
    ann, other = await door.guest("Ann", "a"), await door.guest("Ann", "b")
    old, new = await door.names.new_code(ann), await door.names.new_code(ann)
    with pytest.raises(Refusal):
        await door.names.redeem(other, old)
    later = time.time() + CODE_SECONDS + 1
    monkeypatch.setattr(time, "time", lambda: later)
    with pytest.raises(Refusal):
        await door.names.redeem(other, new)


async def test_a_removed_key_loses_the_name_its_connection_and_its_code(door):
    ann, lost = await door.guest("Ann", "a"), await door.guest("Ann", "b")
    await door.names.redeem(lost, await door.names.new_code(ann))
    code = await door.names.new_code(lost)
    await door.names.remove_key(ann, "b")
    assert door.sent_away == [lost]
    with pytest.raises(Refusal, match="your only key"):
        await door.names.remove_key(ann, "a")
    door.restart()
    lost = await door.guest("Ann", "b")
    assert lost.name_taken
    with pytest.raises(Refusal):
        await door.names.redeem(lost, code)


async def test_a_passphrase_keeps_a_name_without_a_key(door, tmp_path):
    ann = await door.guest("Ann")
    with pytest.raises(Refusal, match="8 to 200"):
        await door.names.set_passphrase(ann, "short")
    await door.names.set_passphrase(ann, "caf\u00e9 au lait")
    with pytest.raises(Refusal, match="add a key first"):
        await door.names.set_passphrase(ann, None)
    door.restart()
    assert not any(b"au lait" in path.read_bytes() for path in tmp_path.glob("server.db*"))
    ann = await door.guest("ann", "borrowed")
    assert ann.name_taken
    with pytest.raises(Refusal, match="not the passphrase"):
        await door.names.give_passphrase(ann, "café au Lait")
    await door.names.give_passphrase(ann, "cafe\u0301 au lait")
    assert (ann.name, ann.account.keys) == ("Ann", ())


async def test_guesses_from_many_addresses_at_once_are_slowed_all_the_same(door, monkeypatch):
    await door.names.set_passphrase(await door.guest("Ann"), SECRET)
    monkeypatch.setattr(Throttle, "FIRST_WAIT", 0.02)
    guests = [await door.guest("Ann", address=f"127.0.0.{n}") for n in range(1, 6)]
    began = time.monotonic()
    tries = (door.names.give_passphrase(guest, "a wrong guess") for guest in guests)
    refusals = await asyncio.gather(*tries, return_exceptions=True)
    assert all(isinstance(refusal, Refusal) for refusal in refusals)
    assert time.monotonic() - began >= 0.02 + 0.04 + 0.08 + 0.16  # a floor, which load can't break


async def test_scrypt_runs_off_the_event_loop_with_a_salt(monkeypatch):
    scrypt, threads = passphrases.hashlib.scrypt, set()

    def watched(*args, **cost):
        threads.add(threading.current_thread())
        return scrypt(*args, **cost)

    monkeypatch.setattr(passphrases.hashlib, "scrypt", watched)
    one, two = [await passphrases.hash_passphrase(SECRET) for _ in range(2)]
    assert one.startswith("scrypt$32768$8$3$")
    assert one != two
    assert threading.current_thread() not in threads


async def test_beyond_a_limit_on_names_a_guest_is_told_and_plays_unrated(door):
    door.restart(max_accounts=MAX_NAMES + 2, max_new_accounts=MAX_NAMES + 1)
    for number in range(MAX_NAMES):
        assert (await door.guest(f"N{number}", "a")).account
    for key, address, words in [
        ("a", "127.0.0.1", "one key keeps at most"),
        ("b", "127.0.0.1", None),
        ("c", "127.0.0.1", "new names a day"),
        ("d", "127.0.0.2", None),
        ("e", "127.0.0.3", "this server keeps at most"),
    ]:
        guest = await door.guest(f"Late {key}", key, address=address)
        assert (words in guest.greeting[0] and not guest.account) if words else guest.account


async def test_a_mute_follows_a_key_that_joins_the_name_later(door):
    ann = await door.guest("Ann", "a")
    await door.store.sanctions.add("mute", "Ann", False, ["a"])
    await door.names.redeem(await door.guest("Ann", "b"), await door.names.new_code(ann))
    door.restart()
    assert [(await door.guest(f"As {key}", key)).is_muted() for key in "abc"] == [True, True, False]
