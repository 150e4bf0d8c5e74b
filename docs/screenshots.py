"""Make the docs' pictures from the real program: python -m docs.screenshots

It needs the DejaVu fonts, Chromium, and the project's `dev` extra.
"""

import contextlib
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import pyte
from PIL import Image, ImageDraw, ImageFont

from fool_tui.export.page.replay import page_text
from fool_tui.storage.recording import read_game
from fool_tui.storage.titles import find_game
from fool_tui.ui.theme.glyphs import BRAILLE
from tests.support.browser import chromium
from tests.support.terminal import FOOL, Terminal

CELL_WIDTH, CELL_HEIGHT = 12, 23
FONTS = {False: "DejaVuSansMono.ttf", True: "DejaVuSansMono-Bold.ttf"}
PLAY = ["play", "--dice", "manual", "--speed", "instant", "--players", "Ann,Bob,Cy"]
# Each picture's size, arguments, keys, and the words that show that it is ready.
SHOTS = {
    "choice": ((80, 24), [*PLAY, "--start", "Ann=68,Bob=51,Cy=79"], "13", "who goes 3 back"),
    "pictures": ((150, 45), [*PLAY, "--start", "Ann=19,Bob=57,Cy=38"], "3434", "Cy, roll"),
    "replay": ((80, 23), ["replay", "free-will"], "m", "A mistake"),
    "large": ((160, 48), ["replay", "a-gift-of-a-win", "--at", "44"], "", "Step 44"),
}
# The README's film: a seeded game of Free will, and each key with the seconds that follow it.
FILM = ["play", "--players", "Ann", "--bots", "2", "--rule", "move=either", "--seed", "9"]
FILM += ["--start", "Ann=26,Page=33,Knight=21"]
FILM_KEYS = [("", 1), (" ", 3), ("3", 8), (" ", 3), ("2", 4)]
_HUES = ("black", "red", "green", "brown", "blue", "magenta", "cyan", "white")
_NAMED = {f"{shade}{hue}": hue for hue in _HUES for shade in ("", "bright")} | {"default": "black"}
_FRAME = 0.08  # seconds
_DOTS = [(0, 0), (0, 1), (0, 2), (1, 0), (1, 1), (1, 2), (0, 3), (1, 3)]


def draw(screen: pyte.Screen) -> Image.Image:
    image = Image.new("RGB", (screen.columns * CELL_WIDTH, screen.lines * CELL_HEIGHT))
    pen = ImageDraw.Draw(image)
    fonts = {bold: ImageFont.truetype(name, 20) for bold, name in FONTS.items()}
    for row in range(screen.lines):
        for column in range(screen.columns):
            cell = screen.buffer[row][column]
            ink, paper = (_NAMED.get(c, f"#{c}") for c in (cell.fg, cell.bg))
            left, top = column * CELL_WIDTH, row * CELL_HEIGHT
            right, bottom = left + CELL_WIDTH - 1, top + CELL_HEIGHT - 1
            pen.rectangle((left, top, right, bottom), paper)
            # Terminals draw blocks and dots themselves, so that they meet without gaps.
            if cell.data in ("▀", "▄"):
                middle = (top + bottom) // 2
                span = (top, middle) if cell.data == "▀" else (middle + 1, bottom)
                pen.rectangle((left, span[0], right, span[1]), ink)
            elif 0 <= (dots := ord(cell.data) - BRAILLE) < 256:
                for bit, (x, y) in enumerate(_DOTS):
                    if dots >> bit & 1:
                        pen.circle((left + 3 + 6 * x, top + 3 + 5.7 * y), 1.5, ink)
            else:
                pen.text(
                    (left, top), cell.data, ink, fonts[cell.bold and not "─" <= cell.data <= "╿"]
                )
    return image


def photograph_page(picture: Path) -> None:
    with tempfile.TemporaryDirectory() as folder, chromium() as browser:
        file = Path(folder, "game.html")
        file.write_text(page_text(read_game(find_game("back-from-death")), {}), encoding="utf-8")
        page = browser.new_page(viewport={"width": 1120, "height": 780}, color_scheme="dark")
        page.goto(f"{file.as_uri()}#42")
        page.screenshot(path=picture, animations="disabled")


@contextlib.contextmanager
def running(arguments: list[str], size: tuple[int, int]) -> Iterator[Terminal]:
    with tempfile.TemporaryDirectory() as home:
        env = {"FOOL_HOME": home, "COLORTERM": "truecolor", "NO_COLOR": None, "LANG": "C.UTF-8"}
        with Terminal([*FOOL, *arguments], size, env) as terminal:
            terminal.wait_for("Help")
            yield terminal


def film(picture: Path) -> None:
    screens = []
    with running(FILM, (80, 24)) as terminal:
        for key, seconds in FILM_KEYS:
            terminal.send(key)
            for _ in range(round(seconds / _FRAME)):
                due = time.monotonic() + _FRAME
                while (left := due - time.monotonic()) > 0:
                    terminal.read(left)
                screens.append(screen := pyte.Screen(80, 24))
                for number, row in terminal.screen.buffer.items():
                    screen.buffer[number].update(row)
    frames = [draw(screen) for screen in screens]
    # With one palette and no dithering, each frame holds only what has changed.
    samples = Image.new("RGB", (frames[0].width, frames[0].height * 12))
    for number in range(12):
        samples.paste(frames[number * len(frames) // 12], (0, number * frames[0].height))
    palette = samples.quantize(255, Image.Quantize.FASTOCTREE)
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    first.save(picture, save_all=True, append_images=rest, duration=_FRAME * 1000, loop=0)


def main() -> None:
    folder = Path(__file__).with_name("images")
    folder.mkdir(exist_ok=True)
    film(folder / "game.gif")
    photograph_page(folder / "page.png")
    for name, (size, arguments, keys, ready) in SHOTS.items():
        with running(arguments, size) as terminal:
            terminal.send(keys)
            terminal.wait_for(ready)
            terminal.settle(1)
            draw(terminal.screen).save(folder / f"{name}.png", optimize=True)


if __name__ == "__main__":
    main()
