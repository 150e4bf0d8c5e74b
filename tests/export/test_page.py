"""The exported web page, in a real browser."""

import pytest
from playwright.sync_api import expect

from engine import Board, Player, Setup
from engine.odds import option_chances
from fool_tui.cli import main
from fool_tui.export.page import replay
from fool_tui.storage.notes import write_note
from fool_tui.storage.recording import read_game
from fool_tui.storage.records import Header, pack_event, pack_header
from fool_tui.words.narrator import narrate
from tests.support.browser import chromium
from tests.support.files import BUNDLED, saved
from tests.support.games import random_game
from tests.support.waiting import PATIENCE

DESKTOP, PHONE = {"width": 1366, "height": 768}, {"width": 360, "height": 740}
FULL = read_game(BUNDLED["full-table"]).history
NAMES = ["</script>", "<!--<script>", "&amp;é", "{{ 7*7 }}\"'" + "W" * 29]
NOTE = "</blockquote><img src=x onerror=alert(1)> {% raw %} &lt;"
# The number printed on the tile that is nearest to each pawn's foot, as the browser drew them.
STANDING = """() => {
  document.getAnimations().forEach((animation) => animation.finish());
  const tiles = [...document.querySelectorAll(".tile")];
  return [...document.querySelectorAll(".pawn")].map((pawn) => {
    const foot = pawn.getScreenCTM();
    const away = (tile) => Math.hypot(tile.getScreenCTM().e - foot.e, tile.getScreenCTM().f - foot.f);
    const nearest = tiles.reduce((one, other) => away(one) < away(other) ? one : other);
    return Number(nearest.querySelector("text:not([class])").textContent);
  });
}"""  # noqa: E501
SCRUB = f"""(numbers) => numbers.map((number) => {{
  const scrubber = document.querySelector("#scrubber");
  scrubber.value = number;
  scrubber.dispatchEvent(new Event("input"));
  return ({STANDING})();
}})"""
expect.set_options(timeout=PATIENCE * 1000)


@pytest.fixture(scope="module")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture
def visit(browser, tmp_path):
    """Exports a game and opens it. The page may raise no error and ask for no other file."""
    faults, pages = [], []

    def open_page(game, fragment="", **how):
        path = tmp_path / f"{len(pages)}.html"
        assert main(["export", str(game), "-o", str(path)]) == 0
        pages.append(page := browser.new_page(**how))
        page.on("pageerror", faults.append)
        page.on("console", lambda message: faults.append(message.text))
        page.on("request", lambda one: one.url.startswith(path.as_uri()) or faults.append(one.url))
        page.goto(path.as_uri() + fragment)
        return page

    yield open_page
    for page in pages:
        page.close()
    assert faults == []


def tiles_at(history, number):
    return [pawn.tile for pawn in history.steps[number].state.pawns]


def sentences(history, number):
    lines = narrate(history.steps[number])
    return " ".join(line.text(history.setup.names) for line in lines if line.tone != "turn")


def shows_event(page, number):
    expect(page.locator("#link")).to_contain_text(f"Event {number} of")


def test_a_players_colour_goes_with_their_pawn(visit, tmp_path):
    setup = Setup([Player("Bob", pawn="thimble"), Player("Ann", pawn="coin")])
    history = random_game(setup, 1)
    records = [pack_header(Header(setup)), *map(pack_event, history.events)]
    page = visit(saved(tmp_path / "rematch.fool", records))
    page.keyboard.press("ArrowRight")
    expect(page.locator("#trail path").first).to_have_class("s1")
    expect(page.locator(".pawn")).to_have_class(["pawn s1", "pawn s0"])
    assert set(page.locator("b.s0").all_text_contents()) == {"Ann"}


def test_the_pawns_stand_where_the_engine_says_and_every_control_moves_them(visit):
    page = visit("full-table", "#42", viewport=DESKTOP, color_scheme="dark")
    shows_event(page, 42)
    assert page.evaluate(STANDING) == tiles_at(FULL, 42)
    expect(page.locator("#now")).to_contain_text(sentences(FULL, 42))
    for part in ("#board", "#card", "#play"):
        expect(page.locator(part)).to_be_in_viewport(ratio=1)
    for key, number in (("ArrowLeft", 41), ("Home", 0), ("ArrowRight", 1), ("ArrowRight", 2)):
        page.keyboard.press(key)
        shows_event(page, number)
    expect(page.locator("#card")).to_contain_text("The Magician")
    chances = [f"{chance:.1%}" for chance in option_chances(FULL.steps[1].state).values()]
    expect(page.locator("#now li span")).to_have_text(chances)
    expect(page.locator("#now li:has(u) b")).to_have_text(FULL.steps[2].event.option)
    page.wait_for_url("**#2")
    page.locator("#story a[href='#150']").click()
    shows_event(page, 150)
    page.keyboard.press("End")
    expect(page.locator("#banner")).to_be_visible()
    assert page.locator("html").evaluate("html => html.scrollWidth") == DESKTOP["width"]

    for size in (DESKTOP, PHONE):
        page.set_viewport_size(size)
        numbers = list(range(0, FULL.count + 1, 1 if size is DESKTOP else 7))
        assert page.evaluate(SCRUB, numbers) == [tiles_at(FULL, number) for number in numbers]
        page.locator("#scrubber").click()
        assert abs(int(page.input_value("#scrubber")) - FULL.count / 2) <= 1

    dark = page.locator("body").evaluate("body => getComputedStyle(body).backgroundColor")
    page.emulate_media(color_scheme="light")
    expect(page.locator("body")).not_to_have_css("background-color", dark)


def test_names_and_notes_stay_text_and_a_phone_plays_to_the_end(visit, tmp_path):
    setup = Setup([Player(name, start=70) for name in NAMES], Board("</title><b>"))
    history = random_game(setup, 1)
    path = saved(
        tmp_path / "odd.fool", [pack_header(Header(setup)), *map(pack_event, history.events)]
    )
    write_note(read_game(path), 1, NOTE)
    page = visit(path, viewport=PHONE, has_touch=True, is_mobile=True)
    expect(page.locator("#players b")).to_have_text(NAMES)
    assert all(name in page.title() for name in NAMES)
    page.tap("#next")
    expect(page.locator("#now blockquote")).to_have_text(NOTE)
    assert page.locator("html").evaluate("html => html.scrollWidth") == PHONE["width"]
    page.clock.install()
    page.tap("#play")
    page.clock.run_for(3_000)
    page.tap("#play")
    paused = page.input_value("#scrubber")
    page.clock.run_for(60_000)
    assert page.input_value("#scrubber") == paused
    page.tap("#play")
    page.clock.run_for(20_000 * history.count)
    shows_event(page, history.count)
    assert page.evaluate(STANDING) == tiles_at(history, history.count)
    expect(page.locator("#play")).to_have_attribute("aria-label", "Play")


def test_with_scripts_off_the_page_tells_the_story(visit):
    history = read_game(BUNDLED["short-and-sharp"]).history
    page = visit("short-and-sharp", "#20", viewport=PHONE, java_script_enabled=False)
    story = page.inner_text("#story")
    assert all(sentences(history, number) in story for number in range(history.count + 1))
    expect(page.locator("[id='20']")).to_be_in_viewport()
    expect(page.locator("#play")).to_be_hidden()
    assert page.evaluate(STANDING) == tiles_at(history, history.count)


def test_a_game_with_no_events_makes_a_page(visit, tmp_path):
    page = visit(saved(tmp_path / "new.fool", [pack_header(Header(FULL.setup))]), "#99")
    page.keyboard.press("Space")
    shows_event(page, 0)


def test_a_long_six_player_game_is_small_and_a_longer_one_is_refused(tmp_path, monkeypatch, capsys):
    assert main(["export", "full-table", "--format", "html"]) == 0
    assert len(capsys.readouterr().out.encode()) < 150_000
    monkeypatch.setattr(replay, "MAX_PAGE_EVENTS", 100)
    assert main(["export", "full-table", "-o", str(tmp_path / "long.html")]) == 1
    assert "at most 100 events, and this game has 188" in capsys.readouterr().err
    assert not (tmp_path / "long.html").exists()
