"""Skipping the tests that can't run on Windows, as when `.ci/wine` runs them."""

import sys

import pytest

WINDOWS = sys.platform == "win32"


def needs_posix(what):
    return pytest.mark.skipif(WINDOWS, reason=f"needs POSIX {what}")
