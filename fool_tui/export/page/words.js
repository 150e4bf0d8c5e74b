// The table's sentences in the page, and the notices that come and go.
import { $, element } from "./dom.js";
import { nameOf } from "./stage.js";

/** @typedef {import("./board.js").Player} Player */

const MOST_NOTICES = 2;

/**
 * Plain text, in which each name keeps to its own place whichever way it is read.
 * @param {string} text
 * @param {Player[]} players
 */
export function isolated(text, players) {
  const names = players.map(({ name }) => name).filter((name) => /\P{ASCII}/u.test(name));
  if (!names.length) return text;
  const patterns = names.sort((one, other) => other.length - one.length).map((name) => name.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&"));
  return text.replace(new RegExp(patterns.join("|"), "g"), "\u2068$&\u2069");
}

/** @param {string} text */
export function capitalised(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/**
 * @param {import("./scenes.js").Sentence[]} sentences
 * @param {Player[]} players
 */
export function paragraph(sentences, players) {
  return element("p", {}, ...sentences.flatMap(([tone, ...parts]) => {
    const words = parts.map((part) => (typeof part === "number" ? nameOf(players[part]) : part));
    return [element(tone === "card" || tone === "win" ? "em" : "span", {}, ...words), " "];
  }));
}

/** @param {(Node | string)[]} words */
export function notify(...words) {
  const [notices, notice] = [$("#notices"), element("p", {}, ...words)];
  notices.append(notice);
  if (notices.children.length > MOST_NOTICES) notices.children[0].remove();
  setTimeout(() => notice.remove(), 2500 + 60 * (notice.textContent ?? "").length);
}
