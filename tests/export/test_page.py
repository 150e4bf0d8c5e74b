"""The exported web page, in a real browser."""

import re
from itertools import combinations

import pytest
from playwright.sync_api import expect

from engine import Board, Player, Setup
from engine.cards import ARCANA
from engine.happenings import TurnSkipped
from engine.odds import option_chances
from fool_tui.cli import main
from fool_tui.export.page import replay
from fool_tui.storage.notes import write_note
from fool_tui.storage.recording import read_game
from fool_tui.storage.records import Header, Series, pack_event, pack_header
from fool_tui.words.narrator import narrate
from tests.support.browser import (
    CUT,
    DESKTOP,
    SIDEWAYS,
    UPRIGHT,
    check_access,
)
from tests.support.files import BUNDLED, saved
from tests.support.games import random_game

LAPTOP, PHONE = {"width": 1366, "height": 768}, {"width": 360, "height": 740}
FULL = read_game(BUNDLED["full-table"]).history
NAMES = ["</script>", "<!--<script>", "&amp;é", "{{ 7*7 }}\"'" + "W" * 29]
NOTE = "</blockquote><img src=x onerror=alert(1)> {% raw %} &lt;"
# The number printed on the tile that is nearest to each pawn's foot, as the browser drew them.
STANDING = """() => {
  document.getAnimations().forEach((animation) => animation.finish());
  const tiles = [...document.querySelectorAll(".tile")].map((one) => [one, one.getScreenCTM()]);
  return [...document.querySelectorAll(".pawn")].map((pawn) => {
    const foot = pawn.getScreenCTM();
    const away = ([, centre]) => Math.hypot(centre.e - foot.e, centre.f - foot.f);
    const [nearest] = tiles.reduce((one, other) => away(one) < away(other) ? one : other);
    return Number(nearest.querySelector("text:not([class])").textContent);
  });
}"""
SCRUB = f"""(numbers) => numbers.map((number) => {{
  const scrubber = document.querySelector("#scrubber");
  scrubber.value = number;
  scrubber.dispatchEvent(new Event("input"));
  return ({STANDING})();
}})"""
CUT_AT_EACH_EVENT = f"""() => {{
  const scrubber = document.querySelector("#scrubber"), cut = [];
  for (let number = 0; number <= scrubber.max; number++) {{
    scrubber.value = number;
    scrubber.dispatchEvent(new Event("input"));
    cut.push(...({CUT})().map((text) => [number, text]));
  }}
  return cut;
}}"""
HIDDEN_BY_THE_DICE = """() => {
  const scrubber = document.querySelector("#scrubber");
  const { steps } = JSON.parse(document.querySelector("#game").textContent);
  return [...steps.keys()].slice(1).filter((number) => {
    scrubber.value = number;
    scrubber.dispatchEvent(new Event("input"));
    document.getAnimations().forEach((animation) => animation.finish());
    const dice = document.querySelector("#dice").getBoundingClientRect();
    const mover = steps[number][1][0]?.[1] ?? 0;
    const pawn = document.querySelectorAll(".pawn")[mover].getBoundingClientRect();
    return pawn.left < dice.right && dice.left < pawn.right && pawn.top < dice.bottom;
  });
}"""


@pytest.fixture(scope="module")
def exports():
    """By game, since judging a long one takes seconds."""
    return {}


@pytest.fixture
def visit(browser, exports, tmp_path):
    """Exports a game and opens it. The page may raise no error and ask for no other file."""
    faults, pages = [], []

    def open_page(game, fragment="", status=0, **how):
        if not (path := exports.get(game)):
            path = exports[game] = tmp_path / f"{len(pages)}.html"
            assert main(["export", str(game), "-o", str(path)]) == status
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
    expect(page.locator("#link")).to_contain_text(f"Step {number} of")


def test_a_players_colour_goes_with_their_pawn(visit, tmp_path):
    setup = Setup([Player("Bob", pawn="thimble"), Player("Ann", pawn="coin")])
    history = random_game(setup, 1)
    records = [pack_header(Header(setup)), *map(pack_event, history.events)]
    page = visit(saved(tmp_path / "rematch.fool", records))
    page.keyboard.press("ArrowRight")
    expect(page.locator(".trail path").first).to_have_class("s1")
    expect(page.locator(".pawn")).to_have_class(["pawn s1", "pawn s0"])
    assert set(page.locator("b.s0").all_text_contents()) == {"Ann"}


def test_the_pawns_stand_where_the_engine_says_and_every_control_moves_them(visit):
    page = visit("full-table", "#42", viewport=LAPTOP, color_scheme="dark")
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
    assert page.locator("html").evaluate("html => html.scrollWidth") == LAPTOP["width"]

    for size in (LAPTOP, PHONE):
        page.set_viewport_size(size)
        numbers = list(range(0, FULL.count + 1, 1 if size is LAPTOP else 7))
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
    lines = [line for step in history.steps for line in narrate(step) if line.tone != "turn"]
    assert [text for line in lines if (text := line.text(history.setup.names)) not in story] == []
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


def game_file(path, history, count=None, **header):
    events = map(pack_event, history.events[:count])
    return saved(path, [pack_header(Header(history.setup, **header)), *events])


@pytest.mark.parametrize("size", [UPRIGHT, SIDEWAYS, DESKTOP], ids=["upright", "sideways", "desk"])
def test_no_text_is_cut_at_any_event_and_the_board_can_be_read(visit, size):
    for game in ("free-will", "full-table"):
        page = visit(game, reduced_motion="reduce", **size)
        assert page.evaluate(CUT_AT_EACH_EVENT) == []
    for part in (".goal", "#card .effect", "#play", "#banner"):
        expect(page.locator(part)).to_be_in_viewport(ratio=1)
    expect(page.locator(".pawn").nth(FULL.state.winner)).to_be_in_viewport(ratio=0.99)
    assert page.locator("#board .name").first.bounding_box()["height"] >= 11


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_it_works_by_keyboard_and_with_a_screen_reader(visit, scheme):
    page = visit("free-will", "#19", color_scheme=scheme, reduced_motion="reduce", **DESKTOP)
    check_access(page)
    expect(page.locator(".marks .turning").first).to_have_accessible_name(re.compile("^Turning"))
    page.evaluate("""() => {
      window.told = 0;
      const count = (changes) => { told += changes.length; };
      for (const region of document.querySelectorAll("[aria-live], [role=status]")) {
        new MutationObserver(count).observe(region, {childList: true, subtree: true});
      }
    }""")
    page.keyboard.press("ArrowRight")
    expect(page.locator("#rings circle")).to_have_count(3)
    assert page.evaluate("told") == 1
    for key in ("Tab", "ArrowRight", "ArrowUp", "ArrowRight", "Enter"):
        page.keyboard.press(key)
    expect(page.get_by_role("dialog", name="20 · The Emperor")).to_contain_text("2 back")
    page.keyboard.press("Escape")
    shows_event(page, 20)


def test_back_undoes_a_jump_space_scrolls_the_story_and_a_file_gives_no_link(visit):
    page = visit("free-will", "#5", reduced_motion="reduce", **DESKTOP)
    page.locator("#story a[href='#12']").click()
    shows_event(page, 12)
    page.go_back()
    shows_event(page, 5)
    expect(page.locator("#story a[href='#12']")).to_be_in_viewport()
    page.locator("#story h3").nth(5).click()
    top = page.evaluate("scrollY")
    page.keyboard.press("Space")
    page.wait_for_function("(top) => scrollY > top", arg=top)
    page.click("#link")
    expect(page.locator("#copied")).to_contain_text("Send this file, and say to add #5 to")


def test_back_just_after_a_step_is_not_undone_by_the_address_catching_up(visit):
    page = visit("free-will", "#5", reduced_motion="reduce", **DESKTOP)
    page.locator("#story a[href='#12']").click()
    page.evaluate("""() => {
      const timers = new Map();
      let made = 0;
      window.setTimeout = (action) => { timers.set(++made, action); return made; };
      window.clearTimeout = (number) => timers.delete(number);
      // The worst moment for a timer: the address has changed, and `hashchange` is yet to come.
      addEventListener("popstate", () => [...timers.values()].forEach((action) => action()));
    }""")
    page.keyboard.press("ArrowLeft")
    shows_event(page, 11)
    page.go_back()
    shows_event(page, 5)
    page.goto(page.url.replace("#5", "#30"))
    shows_event(page, 30)


def test_the_dice_give_way_to_the_pawn_that_moves(visit):
    page = visit("full-table", reduced_motion="reduce", **SIDEWAYS)
    assert page.evaluate(HIDDEN_BY_THE_DICE) == []


def test_play_gives_time_to_read(visit):
    page = visit("free-will", "#19", reduced_motion="reduce")
    page.clock.install(time=0)
    page.clock.pause_at(3600)  # it runs meanwhile, and can't be paused in its past
    page.click("#play")
    shows_event(page, 20)
    words = len(page.inner_text("#now").split())
    assert words > 30
    page.clock.run_for(200 * words)
    shows_event(page, 20)
    page.clock.run_for(150 * words)
    assert int(page.input_value("#scrubber")) > 20


def test_a_crowd_and_like_names_are_told_apart(visit, tmp_path):
    names = ["Alexander", "Alexandra", "Cy", "Dee", "Eve", "Flo"]
    history = random_game(Setup([Player(name) for name in names]), 1)
    page = visit(game_file(tmp_path / "six.fool", history, 0), **DESKTOP)
    assert page.evaluate(CUT) == []
    expect(page.locator("#players b")).to_have_text(names)
    pawns = [pawn.bounding_box() for pawn in page.locator(".pawn").all()]
    for one, other in combinations(pawns, 2):
        assert max(abs(one["x"] - other["x"]), abs(one["y"] - other["y"])) > 0.7 * one["width"]
    dashes = "(lines) => lines.map((line) => getComputedStyle(line).strokeDasharray)"
    in_chart = page.locator(".chart .line").evaluate_all(dashes)
    assert len(set(in_chart)) == len(names)
    assert page.locator("#players .line").evaluate_all(dashes) == in_chart


def test_a_turn_that_is_sat_out_is_filed_under_its_own_player(visit):
    number, skip = next(
        (number, happening)
        for number, step in enumerate(FULL.steps)
        for happening in step.happenings
        if isinstance(happening, TurnSkipped)
    )
    page = visit("full-table", f"#{number}")
    for turn in (page.locator("#now > div"), page.locator("#story article")):
        sat_out = turn.filter(has_text="sits out for").first
        expect(sat_out).to_have_class(re.compile(f"s{skip.seat}"))
        expect(sat_out).to_contain_text(f"Turn {FULL.steps[number].state.turn_number - 1}")


def test_an_unfinished_game_says_so_and_the_date_is_the_readers(visit, tmp_path):
    path = game_file(tmp_path / "half.fool", FULL, 30, started=1_798_150_000)
    page = visit(path, "#30", timezone_id="Pacific/Auckland", **UPRIGHT)
    expect(page.locator("#banner")).to_have_text("Unfinished: the game stops here")
    expect(page.locator("#now")).to_contain_text("Unfinished in turn")
    expect(page.locator("time")).to_have_text("25 December 2026")
    expect(visit(path, java_script_enabled=False).locator("time")).to_have_text(
        "24 December 2026 (UTC)"
    )


def test_a_damaged_game_says_so_where_it_stops(visit, tmp_path):
    data = bytearray(BUNDLED["full-table"].read_bytes())
    data[len(data) // 2] ^= 1
    (path := tmp_path / "damaged.fool").write_bytes(data)
    page = visit(path, "#999", status=1, **UPRIGHT)
    expect(page.locator("#banner")).to_have_text("The file is damaged from here on")
    expect(page.locator("#now")).to_contain_text("The game’s file has a fault")


def test_names_that_read_from_the_right_leave_the_score_in_order(visit, tmp_path):
    history = random_game(Setup([Player("דן", start=70), Player("דניאל", start=70)]), 1)
    series = Series("series", 8, {"דן": 5, "דניאל": 2})
    page = visit(game_file(tmp_path / "rtl.fool", history, series=series), **DESKTOP)
    lefts = page.locator(".ending").evaluate("""(ending) => {
      const text = ending.firstChild, range = new Range(), from = text.data.indexOf("stands at");
      return [...text.data.slice(from).matchAll(/ד|\\d/g)].map(({index}) => {
        range.setStart(text, from + index);
        range.setEnd(text, from + index + 1);
        return range.getBoundingClientRect().left;
      });
    }""")
    assert len(lefts) == 4
    assert lefts == sorted(lefts)


@pytest.mark.parametrize(("paper", "points"), [("a4", (595, 842)), ("Letter", (612, 792))])
def test_the_printed_board_is_three_sheets_and_each_tile_holds_a_coin(
    browser, tmp_path, paper, points
):
    path = tmp_path / "board.html"
    rules = ["--board", "cruel", "--rule", "move=either,ending=exact"]
    assert main(["print", *rules, "--paper", paper, "-o", str(path)]) == 0
    with browser.new_context() as context:
        page = context.new_page()
        page.goto(path.as_uri())
        check_access(page)
        pdf = page.pdf(prefer_css_page_size=True)
        sizes = re.findall(rb"/MediaBox \[0 0 ([\d.]+) ([\d.]+)", pdf)
        assert [(round(float(x)), round(float(y))) for x, y in sizes] == [points] * 3
        whole = page.locator(".tile").evaluate_all("""(tiles) => tiles.flatMap((tile) => {
          const box = tile.querySelector("rect, circle").getBoundingClientRect();
          const sheet = tile.closest("svg").getBoundingClientRect();
          const isWhole = box.left > sheet.left && box.right < sheet.right
            && box.top > sheet.top && box.bottom < sheet.bottom;
          return isWhole ? [[Number(tile.querySelector("text").textContent), box.width]] : [];
        })""")
        assert sorted(number for number, _ in whole) == list(range(1, 87))
        assert min(width for _, width in whole) * 25.4 / 96 > 24.3  # a quarter, in mm
        text = page.inner_text(".rules")
    assert "Homeward you throw one die" in text
    assert "Sleeps if you took one die" in text
    assert all(card.name in text for card in ARCANA)


def test_printing_overwrites_nothing_unasked_and_writes_only_a_page(tmp_path, capsys):
    (path := tmp_path / "board.html").write_text("mine")
    assert main(["print", "-o", str(path)]) == 1
    assert path.read_text() == "mine"
    assert main(["print", "-o", str(tmp_path / "board.pdf")]) == 1
    assert "end the name in .html" in capsys.readouterr().err
    assert main(["print", "-o", str(path), "--force"]) == 0
    assert main(["print"]) == 0
    assert capsys.readouterr().out == path.read_text(encoding="utf-8")
