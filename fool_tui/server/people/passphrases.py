"""Passphrases, hashed with scrypt in a thread of their own."""

import asyncio
import hashlib
import secrets
import unicodedata
from concurrent.futures import ThreadPoolExecutor

from engine import Refusal

MIN_PASSPHRASE, MAX_PASSPHRASE = 8, 200
COST = (2**15, 8, 3)  # scrypt's n, r and p: 32 MiB for each hash
# One hash at a time, so that a crowd of guesses takes neither the memory nor every core.
_THREAD = ThreadPoolExecutor(1, "scrypt")


def check_length(text: str) -> None:
    if not MIN_PASSPHRASE <= len(text.strip()) <= MAX_PASSPHRASE:
        raise Refusal(f"a passphrase has {MIN_PASSPHRASE} to {MAX_PASSPHRASE} characters")


async def hash_passphrase(text: str) -> str:
    """The hash, with its cost and salt."""
    check_length(text)
    return await _hash(text, COST, secrets.token_hex(16))


async def is_passphrase(text: str, hashed: str) -> bool:
    _, n, r, p, salt, _ = hashed.split("$")
    return secrets.compare_digest(await _hash(text, (int(n), int(r), int(p)), salt), hashed)


async def _hash(text: str, cost: tuple[int, int, int], salt: str) -> str:
    n, r, p = cost
    # Two keyboards may send one accented letter in two forms.
    secret = unicodedata.normalize("NFKC", text.strip()).encode(errors="replace")
    digest = await asyncio.get_running_loop().run_in_executor(
        _THREAD, lambda: hashlib.scrypt(secret, salt=salt.encode(), n=n, r=r, p=p, maxmem=2**27)
    )
    return f"scrypt${n}${r}${p}${salt}${digest.hex()}"
