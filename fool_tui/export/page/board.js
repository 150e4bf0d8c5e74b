// The board in its window: pawns, trails and marks on the drawing, and where the window looks.
import { explain, wordsOf } from "./cards.js";
import { $, all, animate, calm, shape } from "./dom.js";

/** @typedef {{name: string, pawn: string, colour: number}} Player */
/** @typedef {{tile: number, label: string, best?: boolean}} Mark */

/** @type {Record<string, number[]>} */
const WAYS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const TILE_ROOM = 130; // what a tile needs of the window, in the drawing's units
const DICE_ROOM = 130; // pixels from the window's corner, within which the dice would hide a pawn

export class Board {
  /** @type {HTMLElement[]} */ #tiles = [];
  /** @type {SVGElement[]} */ #pawns = [];
  /** @type {number[]} */ #watched = [];
  // One curve leads from each tile to the next.
  #curves = ($("#road").getAttribute("d") ?? "").split("C").slice(1);

  constructor() {
    $("#whole").onclick = () => {
      $("#whole").ariaPressed = String($("#table").classList.toggle("whole"));
      this.lookAt(this.#watched, true);
    };
    new ResizeObserver(() => this.lookAt(this.#watched, true)).observe($("#window"));
  }

  /**
   * Take up the drawing that is now in the page. Its tiles share one stop of the Tab key.
   * @param {Player[]} players
   */
  setUp(players) {
    this.#tiles = all("#board .tile");
    this.#tiles.forEach((tile, index) => {
      const shown = all("text:not(.omen)", tile).map((text) => text.textContent).join("").trim();
      tile.setAttribute("role", "button");
      tile.setAttribute("aria-label", tile.dataset.meaning ? shown : `${shown}, ${wordsOf(tile).name}`);
      tile.tabIndex = index ? -1 : 0;
      tile.onmousedown = (event) => event.preventDefault(); // a click leaves the keys where they were
      tile.onclick = () => explain(tile, index + 1);
      tile.onkeydown = (event) => this.#pressed(event, index + 1);
    });
    this.#pawns = players.map(({ pawn, colour }) =>
      shape("g", { class: `pawn s${colour}` }, shape("g", {}, shape("use", { href: `#pawn-${pawn}` }))),
    );
    $("#pawns").replaceChildren(...this.#pawns);
  }

  /**
   * @param {number[]} standing each seat's tile
   * @param {number} time
   */
  place(standing, time) {
    $("#pawns").style.setProperty("--stride", `${time}ms`);
    standing.forEach((tile, seat) => {
      const [x, y] = this.#centre(tile);
      const rank = standing.slice(0, seat).filter((other) => other === tile).length;
      const crowd = standing.filter((other) => other === tile).length;
      this.#pawns[seat].dataset.crowd = String(crowd);
      this.#pawns[seat].style.cssText = `--x:${x};--y:${y};--rank:${rank};--crowd:${crowd}`;
    });
  }

  /**
   * @param {number} seat
   * @param {number} height
   * @param {number} time
   */
  hop(seat, height, time) {
    const frames = { transform: ["none", `translateY(-${height}px)`, "none"] };
    animate(this.#pawns[seat].children[0], frames, time);
  }

  /**
   * @param {number} seat
   * @param {number[]} path
   */
  trail(seat, path) {
    const [low, high] = [Math.min(...path), Math.max(...path)];
    const d = [`M${this.#centre(low).join(" ")}`, ...this.#curves.slice(low - 1, high - 1)].join("C");
    $("#board .trail").append(shape("path", { d, class: this.#pawns[seat].classList[1] }));
  }

  clear() {
    for (const layer of all("#board .trail, #rings, #labels")) layer.replaceChildren();
  }

  /**
   * Ring the tiles that the options of a choice lead to.
   * @param {Mark[]} marks
   */
  mark(marks) {
    for (const old of all("#rings > *, #labels > g")) old.remove();
    for (const tile of new Set(marks.map((mark) => mark.tile))) {
      const here = marks.filter((mark) => mark.tile === tile);
      const best = here.find((mark) => mark.best);
      const label = best?.label ?? (here.every((mark) => mark.label === here[0].label) ? here[0].label : "");
      const [x, y] = this.#centre(tile);
      const [kind, width] = [best ? "best" : "", 26 + 14 * label.length];
      $("#rings").append(shape("circle", { cx: x, cy: y, r: 52, class: kind }));
      if (label) $("#labels").append(shape(
        "g",
        { transform: `translate(${x} ${y + 58})`, class: kind },
        shape("rect", { x: -width / 2, y: -15, width, height: 30, rx: 15 }),
        shape("text", { y: 8 }, label),
      ));
    }
  }

  /** @param {number} tile */
  celebrate(tile) {
    const [x, y] = this.#centre(tile);
    for (let index = 0; index < 36; index++) {
      const spark = shape("use", { href: "#spark", class: `s${index % 6}`, opacity: 0 });
      const reach = 140 + 70 * (index % 5);
      const [toX, toY] = [x + reach * Math.cos(index), y + 120 + reach * Math.sin(index)];
      $("#labels").append(spark);
      animate(spark, [
        { opacity: 1, transform: `translate(${x}px, ${y}px) scale(3)` },
        { opacity: 0, transform: `translate(${toX}px, ${toY}px)` },
      ], 1800);
    }
  }

  /**
   * Bring the first tile into the window, with as many of the others as fit beside it.
   * @param {number[]} tiles
   */
  lookAt(tiles, atOnce = false) {
    this.#watched = tiles;
    if (!tiles.length) return;
    const frame = $("#window");
    const drawing = /** @type {SVGSVGElement} */ (/** @type {Element} */ ($("#board")));
    const scale = drawing.clientWidth / drawing.viewBox.baseVal.width;
    const [left, top] = [frame.clientWidth, frame.clientHeight].map((size, axis) => {
      const places = tiles.map((tile) => this.#centre(tile)[axis] * scale);
      const middle = (Math.min(...places) + Math.max(...places)) / 2;
      const slack = Math.max(size - TILE_ROOM * scale, 0) / 2;
      return Math.min(Math.max(middle, places[0] - slack), places[0] + slack) - size / 2;
    });
    frame.scrollTo({ left, top, behavior: atOnce || calm.matches ? "instant" : "smooth" });
    const [x, y] = this.#centre(tiles[0]).map((at) => at * scale);
    $("#dice").classList.toggle("aside", Math.max(x - Math.max(left, 0), y - Math.max(top, 0)) < DICE_ROOM);
  }

  /** @param {number} tile */
  #centre(tile) {
    return (this.#tiles[tile - 1].getAttribute("transform")?.match(/\d+/g) ?? []).map(Number);
  }

  /**
   * @param {KeyboardEvent} event
   * @param {number} from
   */
  #pressed(event, from) {
    const tile = this.#tiles[from - 1];
    if (event.key === "Enter" || event.key === " ") {
      explain(tile, from);
    } else if (event.key in WAYS) {
      const [x, y] = this.#centre(from).map((at, axis) => at + WAYS[event.key][axis] * 108);
      const next = this.#tiles.find((_, index) => {
        const [otherX, otherY] = this.#centre(index + 1);
        return Math.hypot(otherX - x, otherY - y) < 50;
      }) ?? tile;
      tile.tabIndex = -1;
      next.tabIndex = 0;
      next.focus();
    } else {
      return;
    }
    event.preventDefault();
    event.stopPropagation();
  }
}
