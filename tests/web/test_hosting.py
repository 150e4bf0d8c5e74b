"""The real `fool party` and `fool serve --web`: the code on the screen, a crash, and a proxy."""

import asyncio
import contextlib
import shutil
import ssl
import subprocess

import pytest
import zxingcpp

from docs.screenshots import draw
from fool_tui.storage.settings import CHOICES
from tests.support.piped import Piped
from tests.support.ssh import Robot, Served, needs
from tests.support.terminal import FOOL, Terminal
from tests.support.waiting import PATIENCE, wait_until

PARTY = ["party", "--listen", "127.0.0.1:0", "--board", "quick", "--rule", "ending=stop"]
NGINX = """
daemon off; master_process off; pid nginx.pid; events {{}}
http {{
  access_log access.log;
  client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .;
  uwsgi_temp_path .; scgi_temp_path .;
  server {{
    listen 127.0.0.1:{outer} ssl; ssl_certificate cert.pem; ssl_certificate_key key.pem;
    location /fool/ {{
      proxy_pass http://127.0.0.1:{inner}/;
      proxy_http_version 1.1;
      proxy_set_header Upgrade $http_upgrade;
      proxy_set_header Connection upgrade;
      proxy_set_header X-Forwarded-For $remote_addr;
    }}
  }}
}}
"""


def app(*words, **env):
    colours = {"COLORTERM": "truecolor", "NO_COLOR": None, "LANG": "C.UTF-8"}
    return Terminal([*FOOL, *words], env=colours | env)


def scan(terminal):
    """What a camera would read off the screen."""
    terminal.wait_for("Scan the code")
    terminal.settle()
    (code,) = zxingcpp.read_barcodes(draw(terminal.screen), try_invert=False)
    assert code.text in terminal.text
    return code.text


@pytest.mark.parametrize(
    ("theme", "env"),
    [
        *((theme, {}) for theme in CHOICES["theme"]),
        ("dark", {"COLORTERM": None}),
        ("light", {"COLORTERM": None, "TERM": "xterm"}),
    ],
)
def test_a_camera_reads_the_code_in_every_theme_and_depth_of_colour(home, theme, env):
    home.mkdir(exist_ok=True)
    (home / "settings.toml").write_text(f'theme = "{theme}"')
    with app(*PARTY, **env) as terminal:
        assert scan(terminal).startswith("http://127.0.0.1:")


async def test_phones_find_their_seats_after_the_host_is_killed(phone):
    with app(*PARTY, "--speed", "instant") as terminal:
        link = scan(terminal)
        ann, bob = await phone(link, "Ann"), await phone(link, "Bob")
        terminal.wait_for("Bob")
        terminal.send("\r")
        await ann.until(lambda: ann.game)
        await ann.send(do="answer", event=1)
        await ann.until(lambda: ann.game["next_event"] > 1)
    with app("resume", "--speed", "instant") as terminal:
        terminal.wait_for("Bob")
        terminal.send("i")
        assert scan(terminal) == link
        terminal.send("\x1b")
        for each in (ann, bob):
            await each.connect(name=None)
        assert ann.game["next_event"] > 1
        await asyncio.gather(asyncio.to_thread(terminal.wait_for, " wins"), ann.play(), bob.play())


async def test_in_json_the_first_line_is_the_link_and_a_full_table_starts(phone):
    with Piped(*PARTY, "--seats", 2) as host:
        link = host.until("link", "room")["link"]
        ann, bob = await phone(link, "Ann"), await phone(link, "Bob")
        await asyncio.gather(ann.play(), bob.play())
        assert host.until("winner")["winner"] in ("Ann", "Bob")


@pytest.mark.parametrize("end", ["quit", "the phone leaves"])
async def test_a_party_in_lines_stays_for_a_phones_replay_and_rematch(phone, end):
    with Piped(*PARTY, "--bots", 1) as host:
        ann = await phone(host.until("link")["link"], "Ann")
        await ann.play()
        assert sum(host.until("winner")["score"].values()) == 1
        await ann.connect()  # as a reload does
        await ann.send(do="keep")
        assert "Ann" in await ann.next("page")
        await ann.send(do="rematch")
        await ann.until(lambda: not ann.game["ending"])
        await ann.play()
        assert sum(host.until("winner")["score"].values()) == 2
        if end == "quit":
            host.send({"do": "quit"})
        else:
            await ann.drop()
        assert await asyncio.to_thread(host.ending) == (0, "")


@contextlib.contextmanager
def nginx(folder, outer, inner):
    """Yields the TLS settings of a client that trusts it."""
    certify = "openssl req -x509 -newkey ed25519 -nodes -keyout key.pem -out cert.pem -subj /CN=x"
    names = ["-addext", "subjectAltName=IP:127.0.0.1"]
    subprocess.run([*certify.split(), *names], cwd=folder, check=True, capture_output=True)
    (folder / "nginx.conf").write_text(NGINX.format(outer=outer, inner=inner))
    program = shutil.which("nginx") or "/usr/sbin/nginx"
    process = subprocess.Popen([program, "-p", folder, "-c", "nginx.conf", "-e", "stderr"])
    try:
        wait_until((folder / "nginx.pid").exists)
        yield ssl.create_default_context(cafile=folder / "cert.pem")
    finally:
        process.kill()
        process.wait(PATIENCE)


@needs("ssh", "nginx", "openssl")
async def test_a_browser_behind_nginx_plays_and_chats_with_an_ssh_guest(tmp_path, phone, free_port):
    outer, inner = free_port(), free_port()
    url = f"https://127.0.0.1:{outer}/fool/"
    with (
        Served(tmp_path, "--open", "--web", f"127.0.0.1:{inner}", "--public-url", url) as served,
        nginx(tmp_path, outer, inner) as trust,
        Robot(served, "Ann") as ann,
    ):
        assert str(inner) in served.greeting
        ann.do("open")
        ann.do("set", key="board", value="quick")
        ann.do("share")
        link = ann.until("link")["link"]
        assert link.startswith(f"{url}#")
        bob = await phone(link, "Bob", ssl=trust, origin=url.removesuffix("/fool/"))
        await bob.send(do="say", text="hello")
        assert ann.until("chat")["chat"] == "hello"
        ann.do("start")
        (_, end), _ = await asyncio.gather(asyncio.to_thread(ann.play), bob.play())
        assert end["winner"] in ("Ann", "Bob")
    assert link.partition("#")[2] not in (tmp_path / "access.log").read_text()
