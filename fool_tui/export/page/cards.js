// What a tile says, and its card shown whole. The words come with the drawing.
import { $, all, animate, openDialog, shape } from "./dom.js";

/** @param {HTMLElement} tile */
export function wordsOf(tile) {
  const title = tile.querySelector("title") ?? all("#board .plain title").at(-1);
  const [name, ...effect] = (title?.textContent ?? "").split(": ");
  return { name, effect: effect.join(": ") };
}

/**
 * @param {HTMLElement} card
 * @param {HTMLElement} tile
 */
function paintCard(card, tile) {
  card.className = `card ${tile.classList[2] ?? ""}`;
  $("small", card).textContent = tile.dataset.numeral ?? "";
  $("use", card).setAttribute("href", $("use", tile).getAttribute("href") ?? "");
  $("figcaption", card).textContent = wordsOf(tile).name;
  return card;
}

/**
 * With no number it is the Fool, who sets out, and has nothing to say yet.
 * @param {number | undefined} number
 * @param {boolean} acting false if it is only the last that acted
 */
export function showCard(number, acting) {
  const tiles = all("#board .arcana");
  const tile = tiles[number ?? 0];
  paintCard($("#card .card"), tile);
  $("#card").classList.toggle("past", !acting && number !== undefined);
  $("#card .effect").textContent =
    number === undefined ? "Tap any tile to see what it does." : wordsOf(tile).effect;
  $("#card .meaning").textContent = number === undefined ? "" : `In tarot: ${tile.dataset.meaning}`;
  tiles.forEach((one, index) => one.classList.toggle("acting", acting && index === number));
}

/**
 * @param {number} number
 * @param {number} time
 */
export function turnCardOver(number, time) {
  showCard(number, true);
  const large = paintCard($("#reveal .card"), all("#board .arcana")[number]);
  for (const card of [large, $("#card .card")]) {
    animate(card, { transform: ["perspective(400px) rotateY(90deg)", "none"] }, time / 3);
  }
  animate($("#reveal"), { opacity: [0, 1, 1, 0], offset: [0, 0.1, 0.93, 1] }, time);
}

/**
 * @param {HTMLElement} tile
 * @param {number} number
 */
export function explain(tile, number) {
  const { name, effect } = wordsOf(tile);
  const { meaning } = tile.dataset;
  const subject = meaning
    ? paintCard(/** @type {HTMLElement} */ ($("#card .card").cloneNode(true)), tile)
    : shape(
      "svg",
      { class: `board ${tile.classList}`, viewBox: "-40 -40 80 80", "aria-hidden": "true" },
      ...[...tile.children].map((part) => part.cloneNode(true)),
    );
  $("#explainer .subject").replaceChildren(subject);
  $("#explained").textContent = `${number} · ${name}`;
  $("#explainer .effect").textContent = effect;
  $("#explainer .meaning").textContent = meaning ? `In tarot: ${meaning}` : "";
  openDialog("#explainer");
}
