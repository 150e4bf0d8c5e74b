"""Ways to check what an earlier release stored."""

import contextlib
import re
import socket

from tests.support.piped import messages, run_fool
from tests.support.platforms import WINDOWS


def holds(new, old):
    """Whether the new JSON says all that the old said. It may have gained keys."""
    if isinstance(old, dict):
        return all(key in new and holds(new[key], value) for key, value in old.items())
    if isinstance(old, list):
        return len(new) == len(old) and all(map(holds, new, old))
    return new == old


def verified(*paths):
    done = run_fool("verify", "--json", *paths)
    assert done.returncode == 0, done.stdout
    return messages(done.stdout)


@contextlib.contextmanager
def ports_of_our_own(paths):
    """Swap the ports in these files for reserved ones, since the old may now be anyone's."""
    with contextlib.ExitStack() as stack:
        new = {}

        def swap(match):
            if match[0] not in new:
                held = stack.enter_context(socket.socket())
                held.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
                held.bind(("127.0.0.1", 0))
                new[match[0]] = b"127.0.0.1:%d" % held.getsockname()[1]
            return new[match[0]]

        for path in paths:
            path.write_bytes(re.sub(rb"127\.0\.0\.1:\d+", swap, path.read_bytes()))
        if WINDOWS:
            stack.close()  # there a port that is held can't be listened on
        yield
