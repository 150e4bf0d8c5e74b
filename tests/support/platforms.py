"""Skipping the tests that can't run on Windows, as when `.ci/wine` runs them."""

import ctypes
import sys

import pytest

WINDOWS = sys.platform == "win32"
WINE = WINDOWS and hasattr(ctypes.windll.ntdll, "wine_get_version")


def needs_posix(what):
    return pytest.mark.skipif(WINDOWS, reason=f"needs POSIX {what}")
