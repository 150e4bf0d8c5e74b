"""File permissions that hold even when the tests run as root."""

import contextlib
import ctypes
import os

import pytest

from tests.support.platforms import WINDOWS

_VERSION = 0x20080522
_DAC_OVERRIDE, _DAC_READ_SEARCH = 1 << 1, 1 << 2


@contextlib.contextmanager
def unprivileged():
    """This thread, and those that it starts, give up root's right to ignore a file's mode."""
    if WINDOWS:
        pytest.skip("needs POSIX file modes")
    if os.geteuid() != 0:
        yield
        return
    libc = ctypes.CDLL(None)
    header, sets = (ctypes.c_uint32 * 2)(_VERSION, 0), (ctypes.c_uint32 * 6)()
    assert libc.capget(header, sets) == 0
    effective = sets[0]
    sets[0] &= ~(_DAC_OVERRIDE | _DAC_READ_SEARCH)
    assert libc.capset(header, sets) == 0
    try:
        yield
    finally:
        sets[0] = effective
        assert libc.capset(header, sets) == 0
