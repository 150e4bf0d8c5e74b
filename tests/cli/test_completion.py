import shlex
import shutil

import pytest

from tests.support.piped import run_fool
from tests.support.terminal import Terminal

SHELLS = {
    "bash": (["bash", "--norc", "--noprofile"], ""),
    "zsh": (["zsh", "-f"], "autoload -Uz compinit; compinit -u -D; "),
}
TABS = {
    "res\t": "resume",
    "play --play\t": "play --players",
    "play --dice m\t": "play --dice manual",
    "play --level r\t": "play --level random",
    "admin unm\t": "admin unmute",
    "admin restore fri\t": "admin restore friday.fool",
    "resume fri\t": "resume friday.fool",
    "verify monday.fool fri\t": "verify monday.fool friday.fool",
    "rules --board att\t": "rules --board attic.toml",
}


@pytest.mark.parametrize("shell", SHELLS)
def test_a_real_shell_completes_commands_options_and_files(shell, tmp_path):
    if not shutil.which(shell):
        pytest.skip(f"{shell} is not installed")
    command, prepare = SHELLS[shell]
    for name in ("friday.fool", "attic.toml"):
        (tmp_path / name).touch()
    (tmp_path / "script").write_text(run_fool("completion", shell).stdout)
    env = {"HOME": str(tmp_path), "TERM": "xterm"}
    with Terminal(command, size=(120, 50), cwd=tmp_path, env=env) as terminal:
        stand_in = shlex.quote('fool() { echo "<$*>"; }')
        terminal.send(f'{prepare}eval {stand_in}; eval "$(cat script)"; fool ready\n')
        terminal.wait_for("<ready>")
        for typed, completed in TABS.items():
            terminal.send(f"fool {typed}\n")
            terminal.wait_for(f"<{completed}>")
