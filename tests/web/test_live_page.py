"""The live page in a real browser, at the real `fool party` and `fool serve --web`."""

import re
import signal
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from fool_tui.storage.recording import read_game
from fool_tui.words.narrator import narrate
from tests.support import browser as chrome
from tests.support.browser import CUT, DESKTOP, LAN_NAME, SIDEWAYS, UPRIGHT
from tests.support.piped import Piped
from tests.support.ssh import Robot, Served, fool_after, needs, seeded
from tests.support.waiting import PATIENCE, as_long_as, wait_until
from tests.web.test_hosting import PARTY, app, scan

NAME = "<img src=x onerror=alert(1)>"
LINE = "</bdi><script>alert(1)</script> &amp; {{ 7*7 }}"
COUNT_BUZZES = "window.buzzes = 0; navigator.vibrate = () => ++window.buzzes"


@pytest.fixture
def guest(browser):
    """Opens a link in a browser of its own. No page may raise an error or call another host."""
    faults, contexts = [], []

    def arrive(link, name=None, size=UPRIGHT, **how):
        def check(url):
            if urlsplit(url).netloc != urlsplit(link).netloc:
                faults.append(url)

        contexts.append(browser.new_context(**{"reduced_motion": "reduce"} | size | how))
        page = contexts[-1].new_page()
        page.set_default_timeout(1000 * PATIENCE)
        page.add_init_script(COUNT_BUZZES)
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda one: "WebSocket connection" in one.text or faults.append(one))
        page.on("request", lambda request: check(request.url))
        page.on("websocket", lambda socket: check(socket.url))
        page.goto(link)
        if name:
            join(page, name)
        return page

    yield arrive
    for context in contexts:
        context.close()
    assert faults == []


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def options(page):
    return page.get_by_role("group", name="Options").get_by_role("button")


def press(control):
    """By touch where there is any."""
    (control.click if control.page.viewport_size == DESKTOP["viewport"] else control.tap)()


def join(page, name):
    page.get_by_role("textbox", name="Your name").fill(name)
    press(button(page, "Join"))
    expect(page.locator("#join")).to_be_hidden()


def answer(page, question):
    press(options(page).last if question.options else button(page, "Roll"))


def history_after(path, count):
    wait_until(lambda: read_game(path).history.count > count)
    return read_game(path).history


def check_shown(page, history):
    """The page tells the latest event, has the pawns where they are, and cuts no text."""
    told = [line for line in narrate(history.steps[-1]) if line.tone != "turn"]
    words = " ".join(line.text(history.setup.names) for line in told)
    expect(page.locator("#now")).to_contain_text(words)
    tiles = [re.compile(rf"^on {pawn.tile}\b") for pawn in history.state.pawns]
    expect(page.locator("#players small")).to_have_text(tiles)
    assert page.evaluate(CUT) == [], (history.count, page.viewport_size)


def test_phones_and_a_terminal_play_a_whole_game_keep_its_replay_and_begin_again(guest, tmp_path):
    path = tmp_path / "party.fool"
    game = ["--rule", "move=either", "--seed", "184", "--speed", "instant", "--save", path]
    with app(*PARTY, "--players", "Kay", *game) as terminal:
        link = scan(terminal)
        ann = guest(link)
        expect(button(ann, "Join")).to_be_enabled()
        expect(ann.locator("#porch .goal")).to_contain_text("be first back on")
        chrome.check_access(ann)
        join(ann, "Ann")
        bob, cy = guest(link, "Bob", SIDEWAYS, color_scheme="dark"), guest(link, "Cy", DESKTOP)
        pages = {1: ann, 2: bob, 3: cy}
        expect(ann.locator("#seats b")).to_have_text(["Kay", "Ann", "Bob", "Cy"])
        chrome.check_access(ann)
        terminal.wait_for("Cy")
        terminal.send("\r")
        terminal.wait_for("Kay, roll two dice")
        expect(button(ann, "Roll")).to_be_disabled()
        history, audited = read_game(path).history, set()
        for question in as_long_as(lambda: read_game(path).history.state.question, 3 * PATIENCE):
            count = history.count
            if page := pages.get(question.seat):
                expect(page).to_have_title(re.compile("Your turn"))
                if page is bob and question.kind not in audited:
                    audited.add(question.kind)
                    chrome.check_access(page)
                answer(page, question)
                terminal.read(0)
            else:
                # Only once, since a second press could answer Kay's next question.
                terminal.send(str(len(question.options) or " "))
                terminal.wait_for(lambda n=count: read_game(path).history.count > n)
            history = history_after(path, count)
            for page in pages.values():
                check_shown(page, history)
        assert audited == {"roll", "choice", "duel"}
        assert ann.evaluate("buzzes") > 1
        terminal.wait_for("Cy wins")
        expect(ann.locator("#banner")).to_contain_text("Cy wins")
        expect(ann).to_have_title("Fool's Journey")
        expect(button(ann, "Roll")).to_be_hidden()
        chrome.check_access(ann)

        with ann.expect_download() as download:
            press(button(ann, "Keep the replay"))
        download.value.save_as(kept := tmp_path / download.value.suggested_filename)
        bob.goto("about:blank")  # a phone that sleeps through the rematch's start
        press(button(ann, "Rematch"))
        expect(button(ann, "Roll")).to_be_enabled()
        bob.goto(link)
        for page in bob, cy:
            expect(page.locator("#players b")).to_have_text(["Ann", "Bob", "Cy", "Kay"])
        expect(bob.locator("#players small").nth(1)).to_have_attribute("data-tag", "you")
    replay = guest(f"{kept.as_uri()}#{history.count}")
    expect(replay.locator("#banner")).to_have_text("Cy wins")


def test_a_seat_outlasts_a_reload_a_dead_line_and_a_killed_host_on_plain_http(
    guest, tmp_path, free_port
):
    path, port = tmp_path / "party.fool", free_port()
    where = ["--listen", f"127.0.0.1:{port}", "--public-url", f"http://{LAN_NAME}:{port}/"]
    with Piped("party", *where, "--seats", 2, "--seed", 1, "--save", path) as host:
        link = host.until("link")["link"]
        ann = guest(link, "Ann")
        assert not ann.evaluate("isSecureContext")
        ann.reload()
        expect(ann.locator("#seats li").first).to_have_text("Annyou")
        expect(button(ann, "Chat")).to_be_hidden()
        bob = guest(link, "Bob", SIDEWAYS)
        expect(button(ann, "Roll")).to_be_enabled()
        host.process.send_signal(signal.SIGSTOP)  # the socket stays open, and carries nothing
        expect(ann.get_by_role("alert")).to_contain_text("Reconnecting")
        expect(button(ann, "Roll")).to_be_disabled()
        chrome.check_access(ann)
        host.process.send_signal(signal.SIGCONT)
        button(ann, "Roll").dblclick()
        history = history_after(path, 0)
        check_shown(bob, history)
    expect(bob.get_by_role("alert")).to_contain_text("Reconnecting")
    with Piped("resume", path) as host:
        assert host.until("link")["link"] == link
        assert read_game(path).history.count == 1
        answer((ann, bob)[history.state.question.seat], history.state.question)
        for page in ann, bob:
            check_shown(page, history_after(path, 1))


def test_the_first_screen_fits_the_narrowest_phone(guest):
    with Piped(*PARTY) as host:
        ann = guest(host.until("link")["link"], viewport={"width": 320, "height": 568})
        expect(button(ann, "Join")).to_be_visible()
        for part in (button(ann, "Join"), ann.locator(".fan .card").last):
            box = part.bounding_box()
            assert box["x"] + box["width"] < 320


def test_keys_alone_join_throw_choose_and_ask_about_a_tile(guest, tmp_path):
    path = tmp_path / "party.fool"
    game = ["--rule", "move=either", "--seed", 3, "--save", path]
    with Piped(*PARTY, "--seats", 2, *game) as host:
        link = host.until("link")["link"]
        ann = guest(link, size=DESKTOP, reduced_motion="no-preference")
        expect(ann.get_by_role("textbox", name="Your name")).to_be_focused()
        ann.keyboard.type("Ann\n")
        expect(ann.locator("#seats b")).to_have_text(["Ann"])
        bob = guest(link, "Bob")
        expect(button(ann, "Roll")).to_be_focused()
        ann.keyboard.press("Space")
        expect(ann.get_by_role("group", name="Options")).to_be_focused()
        expect(ann.locator("#told")).to_contain_text("Your turn")
        expect(options(bob)).to_have_count(0)
        for key in ("Tab", "Tab", "Enter"):
            ann.keyboard.press(key)
        history = history_after(path, 1)
        assert history.events[1].option == "high"
        check_shown(ann, history)
        button(ann, "Story, rules and your seat").focus()
        for key in ("Tab", "ArrowRight", "Enter"):
            ann.keyboard.press(key)
        expect(ann.get_by_role("dialog", name=re.compile("^2 · "))).to_be_visible()
        press(bob.get_by_role("button", name="4 Fool"))
        expect(bob.get_by_role("dialog", name="4 · The Fool")).to_contain_text("In tarot")
        chrome.check_access(bob)


def test_resigning_asks_first_and_enter_stays(guest, tmp_path):
    def ask():
        press(button(ann, "Story, rules and your seat"))
        press(button(ann, "Resign"))
        expect(button(ann, "Stay")).to_be_focused()

    path = tmp_path / "party.fool"
    with Piped(*PARTY, "--seats", 2, "--seed", 3, "--save", path) as host:
        link = host.until("link")["link"]
        ann, bob = guest(link, "Ann"), guest(link, "Bob")
        ask()
        ann.keyboard.press("Enter")
        ask()
        press(button(ann, "Yes, resign"))
        expect(bob.get_by_role("button", name="the win")).to_be_visible()
        assert read_game(path).resigned == {0}


@needs("ssh")
def test_a_browser_plays_an_ssh_guest_and_what_people_write_stays_text(guest, tmp_path):
    program = fool_after(seeded(35))  # 22 events, with a choice and an arrow; some games have 300
    with (
        Served(tmp_path, "--open", "--web", "127.0.0.1:0", program=program) as served,
        Robot(served, "Ann") as ann,
    ):
        ann.do("open")
        ann.do("set", key="board", value="quick")
        ann.do("set", key="ending", value="stop")
        ann.do("share")
        link = ann.until("link")["link"]
        page = guest(link, NAME)
        expect(page.locator("#seats b")).to_have_text(["Ann", NAME])
        press(button(page, "Chat"))
        expect(page.get_by_role("textbox", name="Message")).to_be_focused()
        ann.do("say", text=LINE)
        page.get_by_role("textbox", name="Message").fill(LINE)
        press(button(page, "Send"))
        expect(page.locator("#said bdi")).to_have_text([LINE, LINE])
        chrome.check_access(page)
        press(button(page, "Close"))
        ann.do("start")
        asked = page.locator("#roll:enabled, #options button:enabled")
        with ThreadPoolExecutor() as pool:
            ending = pool.submit(ann.play)
            for _ in as_long_as(lambda: not ending.done(), 3 * PATIENCE):
                expect(asked.or_(button(page, "Keep the replay")).last).to_be_visible()
                assert page.evaluate(CUT) == []
                if asked.count():
                    press(asked.last)
        expect(page.locator("#banner")).to_contain_text(f"{ending.result()[1]['winner']} wins")
        expect(page.locator("#players b")).to_have_text(["Ann", NAME])
        assert page.locator("img, script").count() == 1
        press(button(page, "Rematch"))
        expect(page.locator("#seats")).to_contain_text("not here yet")


def test_a_full_table_is_under_200_kb_and_fits_between_a_phones_bars(guest):
    with Piped(*PARTY[:3], "--bots", 5, "--rule", "move=either", "--seed", 3) as host:
        page, frames = guest(host.until("link")["link"]), []
        page.on("websocket", lambda socket: socket.on("framereceived", lambda f: frames.append(f)))
        page.reload()
        join(page, "Ann")
        page.set_viewport_size({"width": 390, "height": 664})
        press(button(page, "Roll"))
        expect(options(page)).to_have_count(3)
        assert page.evaluate(CUT) == []
        files = page.evaluate("performance.getEntries().map((one) => one.decodedBodySize ?? 0)")
    assert any("markup" in frame for frame in frames)
    assert 50_000 < sum(files) + len("".join(frames).encode()) < 200_000
