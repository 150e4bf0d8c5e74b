"""The Chromium on the path, driven by Playwright."""

import contextlib
import shutil
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

from tests.support.waiting import PATIENCE

_TOUCH = {"has_touch": True, "is_mobile": True}
UPRIGHT = {"viewport": {"width": 390, "height": 844}, **_TOUCH}
SIDEWAYS = {"viewport": {"width": 844, "height": 390}, **_TOUCH}
DESKTOP = {"viewport": {"width": 1280, "height": 800}}
# The words on the stage that can't be read whole: clipped, off the screen, or under the controls.
CUT = """() => {
  const cut = [], texts = document.createTreeWalker(document.querySelector(".stage"), 4);
  const controls = document.querySelector("#controls");
  const screen = new DOMRect(0, 0, innerWidth, innerHeight);
  const within = (box, room) => box.left > room.left - 1 && box.right < room.right + 1
    && box.top > room.top - 1 && box.bottom < room.bottom + 1;
  const meet = (one, other) => one.left < other.right && other.left < one.right
    && one.top < other.bottom && other.top < one.bottom;
  while (texts.nextNode()) {
    const text = texts.currentNode, parent = text.parentElement, range = new Range();
    if (!text.data.trim() || parent.closest("#board, #reveal, .unseen")) continue;
    range.selectNode(text);
    const holder = parent.closest("button, .card, li, .panel, #table, .stage");
    for (const box of range.getClientRects()) {
      const isCovered = !controls.contains(text) && meet(box, controls.getBoundingClientRect());
      if (isCovered || !within(box, screen) || !within(box, holder.getBoundingClientRect())) {
        cut.push(text.data);
      }
    }
  }
  return cut;
}"""
_AXE = Path(__file__).parents[2] / "node_modules" / "axe-core" / "axe.min.js"
expect.set_options(timeout=PATIENCE * 1000)

LAN_NAME = "party.test"  # loopback under a name, so that the browser counts it as insecure
_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-proxy-server",
    f"--host-resolver-rules=MAP {LAN_NAME} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]


@contextlib.contextmanager
def chromium():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    assert program, "these tests need Chromium on the path"
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=_FLAGS)
        yield browser
        browser.close()


def check_access(page):
    """Run axe-core, which `npm install` fetches."""
    assert _AXE.exists(), "these tests need `npm install`"
    page.evaluate(_AXE.read_text(encoding="utf-8"))
    found = page.evaluate("axe.run({preload: false}).then((report) => report.violations)")
    faults = [(one["id"], [node["html"] for node in one["nodes"]]) for one in found]
    assert not faults, faults
