"""`fool` behind pipes, as a script or a screen reader meets it."""

import contextlib
import json
import os
import subprocess
import threading

from tests.support.terminal import FOOL
from tests.support.waiting import PATIENCE


def run_fool(*args, typed="", env=None, program=FOOL, **how):
    """Run to the end, with all of `typed` on standard input from the start."""
    if "stdin" not in how:
        how["input"] = typed
    done = subprocess.run(
        [*program, *map(str, args)],
        capture_output=True,
        encoding="utf-8",
        timeout=PATIENCE,
        env=os.environ | (env or {}),
        **how,
    )
    assert "Traceback" not in done.stderr, done.stderr
    return done


def messages(text, key=None):
    """The JSON lines, or those that have this key."""
    parsed = map(json.loads, text.splitlines())
    return [message for message in parsed if key is None or key in message]


class Piped:
    """A running `fool ... --json`, to talk with line by line."""

    def __init__(self, *args, program=FOOL, **how):
        pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
        command = [*program, *map(str, args), "--json"]
        self.process = subprocess.Popen(command, encoding="utf-8", **pipes | how)

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.process.kill()
        with contextlib.suppress(BrokenPipeError):
            self.process.__exit__(*error)

    def send(self, line):
        with self._deadline():
            print(line if isinstance(line, str) else json.dumps(line), file=self.process.stdin)
            self.process.stdin.flush()

    def until(self, *keys):
        """The next message that has one of these keys."""
        with self._deadline():
            for line in self.process.stdout:
                if (message := json.loads(line)).keys() & set(keys):
                    return message
            raise AssertionError(f"it ended before any of {keys}: {self.process.stderr.read()}")

    def play_to_the_end(self):
        """Take the first option of each question, and return the winner."""
        while "winner" not in (message := self.until("ask", "winner", "error")):
            assert "error" not in message, message
            self.send(message.get("options", [""])[0])
        return message["winner"]

    def ending(self):
        """The exit status, and what was written to standard error."""
        with self._deadline():
            return self.process.wait(), self.process.stderr.read()

    @contextlib.contextmanager
    def _deadline(self):
        """Kill the program if this takes too long, which ends any read or write of its pipes."""
        watchdog = threading.Timer(PATIENCE, self.process.kill)
        watchdog.start()
        try:
            yield
        finally:
            watchdog.cancel()
