"""The system's limit on open files, which by default is only 256 on macOS."""

import contextlib
import logging
import sys

from fool_tui.server.limits import Limits

log = logging.getLogger(__name__)

_SPARE = 128  # for the server's own files, and connections that are being turned away
_MACOS_MOST = 10_240  # macOS may refuse more than this, though it reports no hard limit


def allow_open_files(limits: Limits) -> None:
    """Raise the limit to what a full server needs, or warn that it can't be."""
    if sys.platform != "win32":
        import resource

        # A table has its game file and a lock.
        needed = limits.max_connections + 2 * limits.max_tables + _SPARE
        allowed, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        if allowed == resource.RLIM_INFINITY:
            return
        most = needed if hard == resource.RLIM_INFINITY else min(needed, hard)
        for wanted in (most, min(most, _MACOS_MOST)):
            if wanted > allowed:
                with contextlib.suppress(ValueError, OSError):
                    resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
                    allowed = wanted
        if allowed < needed:
            log.warning(
                "the system allows %d open files, and a full server needs %d; raise that with "
                "ulimit -n, or lower --max-connections and --max-tables",
                allowed,
                needed,
            )
