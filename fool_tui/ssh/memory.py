"""Garbage collection for a process with hundreds of apps in it."""

import contextlib
import ctypes
import gc
import sys

from fool_tui.ui.terminal.textual_private import forget_closed_apps


def settle() -> None:
    """Call once all is loaded. A full collection stops every guest, so make them few and short."""
    gc.collect()
    gc.freeze()
    gc.set_threshold(3000, 2, 150)
    # An analysis in a thread would otherwise keep the loop waiting 5 ms after each system call.
    sys.setswitchinterval(0.0005)


def sweep() -> None:
    """Free the apps that have closed, which are full of cycles, and give the pages back."""
    forget_closed_apps()
    gc.collect()
    with contextlib.suppress(OSError, AttributeError, TypeError):  # only glibc has it
        ctypes.CDLL(None).malloc_trim(0)
