// Plays the steps that the engine worked out. No rule of the game is written in these scripts.
import { Board } from "./board.js";
import { showCard, turnCardOver } from "./cards.js";
import { $, all, animate, calm, element, shape } from "./dom.js";

/** @typedef {import("./board.js").Player} Player */
/** @typedef {[string, ...number[]]} Beat what there is to watch, and the numbers that it needs */
/** @typedef {[tiles: number[], beats: Beat[], statuses: Record<number, string>]} Step */
/** @typedef {{tumble: number, stride: number, card: number, beat: number}} Pace in seconds */

const PIPS = ["", "4", "26", "246", "0268", "02468", "023568"]; // places in a 3 by 3 grid

/** @param {Player} player */
export function token({ pawn, colour }) {
  const attributes = { class: `token s${colour}`, viewBox: "-30 -68 60 82", "aria-hidden": "true" };
  return shape("svg", attributes, shape("use", { href: `#pawn-${pawn}` }));
}

/** @param {Player} player */
export function nameOf({ name, colour }) {
  return element("b", { class: `s${colour}` }, name);
}

export class Stage {
  board = new Board();
  /** @type {Player[]} */ players = [];
  /** @type {number[]} */ standing = [];
  #scene = 0; // counts interruptions, so that an animation can tell that it has been overtaken

  /** @param {Player[]} players */
  seat(players) {
    this.players = players;
    this.board.setUp(players);
    $("#players").replaceChildren(...players.map((player, seat) => {
      const row = element("li", { class: `s${player.colour}` }, token(player), nameOf(player), element("small"));
      row.onclick = () => this.board.lookAt([this.standing[seat]]);
      return row;
    }));
  }

  /**
   * Everything as it stands after the last of these steps, with the newest dice and card.
   * @param {Step[]} steps
   * @param {number} time for the pawns to get there
   */
  show(steps, time) {
    const [tiles, own, statuses] = steps[steps.length - 1];
    const beats = steps.flatMap((step) => step[1]).reverse();
    const card = beats.find(([kind]) => ["card", "ask", "win"].includes(kind));
    this.standing = [...tiles];
    this.board.clear();
    this.board.place(tiles, time);
    for (const [kind, seat, ...path] of own) if (kind === "walk") this.board.trail(seat, path);
    showCard(card?.[2], card !== undefined && own.includes(card));
    this.#showDice(beats.find(([kind]) => kind === "dice") ?? ["dice"]);
    all("#players small").forEach((small, seat) => {
      small.textContent = [`on ${tiles[seat]}`, statuses[seat]].filter(Boolean).join(", ");
    });
  }

  /** @param {number[]} seats */
  showTurn(seats) {
    all("#players li").forEach((row, seat) => row.classList.toggle("turn", seats.includes(seat)));
  }

  /**
   * Animate one step. Resolves to whether it was shown to its end.
   * @param {Step} step
   * @param {Pace} pace
   */
  async perform([, beats], pace) {
    this.board.clear();
    $("#card").classList.add("past");
    for (const beat of calm.matches ? [] : beats) {
      if (!await this.#performBeat(beat, pace)) return false;
    }
    return true;
  }

  interrupt() {
    this.#scene++;
  }

  /**
   * Resolves to whether nothing has interrupted the wait.
   * @param {number} seconds
   * @returns {Promise<boolean>}
   */
  wait(seconds) {
    const scene = this.#scene;
    return new Promise((done) => setTimeout(() => done(scene === this.#scene), 1000 * seconds));
  }

  /**
   * @param {Beat} beat
   * @param {Pace} pace
   */
  async #performBeat(beat, pace) {
    const [kind, seat, ...rest] = beat;
    if (kind === "dice") {
      this.#showDice(beat);
      this.board.lookAt([this.standing[seat]]);
      for (const die of all("#dice svg")) {
        animate(die, { transform: ["rotate(-300deg) scale(.4)", "none"] }, 900 * pace.tumble);
      }
      return this.wait(pace.tumble);
    }
    if (kind === "card") {
      turnCardOver(rest[0], 1000 * pace.card);
      return this.wait(pace.card);
    }
    if (kind === "walk") {
      this.board.lookAt([rest[rest.length - 1], ...rest]);
      let [tile] = rest;
      for (const goal of rest) { // where the walk begins, turns round and ends
        while (tile !== goal) {
          const next = tile + Math.sign(goal - tile);
          this.board.trail(seat, [tile, next]);
          if (!await this.#move(seat, next, 24, pace.stride)) return false;
          tile = next;
        }
      }
    } else if (kind === "jump" || kind === "swap") {
      const [tile, other, otherTile] = rest;
      if (kind === "swap") this.standing[other] = otherTile;
      this.board.lookAt([tile]);
      return this.#move(seat, tile, 90, pace.beat);
    }
    return true;
  }

  /**
   * @param {number} seat
   * @param {number} tile
   * @param {number} height
   * @param {number} seconds
   */
  #move(seat, tile, height, seconds) {
    this.standing[seat] = tile;
    this.board.place(this.standing, 950 * seconds);
    this.board.hop(seat, height, 950 * seconds);
    return this.wait(seconds);
  }

  /** @param {Beat} beat a seat and a face for each die */
  #showDice([, ...numbers]) {
    $("#dice").replaceChildren();
    for (let index = 0; index < numbers.length; index += 2) {
      const [seat, face] = numbers.slice(index);
      const pips = [...PIPS[face]].map(Number).map((pip) =>
        shape("circle", { cx: 3 + 3 * (pip % 3), cy: 3 + 3 * Math.floor(pip / 3), r: 1.15 }),
      );
      const colour = `s${this.players[seat].colour}`;
      const attributes = { viewBox: "0 0 12 12", class: colour, role: "img", "aria-label": `A die shows ${face}` };
      $("#dice").append(shape("svg", attributes, ...pips));
    }
  }
}
