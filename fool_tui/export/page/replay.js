// The exported page: moving about in a game that has been played.
import { $, all, element, shape } from "./dom.js";
import { Stage } from "./stage.js";

/**
 * @type {{
 *   players: import("./board.js").Player[],
 *   steps: import("./stage.js").Step[],
 *   chances: number[][],
 *   options: Record<number, [tile: number, chance: number, best: number][]>,
 * }}
 */
const game = JSON.parse($("#game").textContent ?? "");
const last = game.steps.length - 1;
const stage = new Stage();
const passages = all("article > div");
const scrubber = /** @type {HTMLInputElement} */ ($("#scrubber"));
const SPEEDS = [1, 2, 4, 0.5];
const SECONDS_A_WORD = 0.25;

let at = 0;
let speed = 1;
let playing = false;
let linkTimer = 0;

/** The event's own passage, and the turns that it brought which needed no answer. */
function passageNow() {
  const [passage, turn] = [passages[at], /** @type {HTMLElement} */ (passages[at].parentNode)];
  const parts = [element("div", { class: turn.className }, $("h3", turn).cloneNode(true))];
  parts[0].append(...all(":scope > :not(a)", passage).flatMap((part) => [part.cloneNode(true), " "]));
  let next = passage.nextElementSibling ?? turn.nextElementSibling;
  for (; next?.matches(".unasked"); next = next.nextElementSibling) {
    parts.push(element("div", { class: next.className }, ...[...next.children].map((part) => part.cloneNode(true))));
  }
  for (const heading of parts.map((part) => $("h3", part))) {
    heading.replaceWith(element("b", { class: "heading" }, heading.textContent ?? ""), " ");
  }
  if (at === last) parts.push(element("aside", {}, $(".ending").textContent ?? ""));
  return parts;
}

function showWords() {
  $("#now").replaceChildren(...passageNow());
  for (const passage of all(".current")) passage.classList.remove("current");
  passages[at].classList.add("current");
  scrubber.value = String(at);
  $("#cursor").style.setProperty("--along", `${(100 * at) / (last || 1)}%`);
  $("#link").textContent = `Step ${at} of ${last}`;
  $("#link").setAttribute("href", `#${at}`);
  $("#begin").hidden = at > 0 || !last;
  $("#banner").hidden = true;
  $("#copied").textContent = "";
  // A screen reader hears each event once: from the scrubber while it has the keys.
  const words = `Step ${at}. ${$("#now").innerText}`;
  if (document.activeElement === scrubber) scrubber.ariaValueText = words;
  else $("#told").textContent = words;
  // Browsers limit how often the address may change, so it waits for the scrubbing to rest.
  clearTimeout(linkTimer);
  linkTimer = setTimeout(noteInAddress, 300);
}

function noteInAddress() {
  if (location.hash !== `#${at}`) history.replaceState(null, "", `#${at}`);
}

/** @param {number} time for the pawns to reach their tiles */
function showPosition(time) {
  const [tiles, beats] = game.steps[at];
  const win = beats.find(([kind]) => kind === "win");
  const marks = (win ? [] : game.options[at] ?? []).map(([tile, chance, best]) => ({ tile, label: `${chance}%`, best: !!best }));
  const seat = (win ?? beats[0])?.[1] ?? 0;
  stage.show(game.steps.slice(0, at + 1), time);
  stage.board.mark(marks);
  stage.board.lookAt([tiles[seat], ...marks.map((mark) => mark.tile)], !time);
  all("#players li > span").forEach((span, row) => {
    span.textContent = `${game.chances[at][row]}%`;
  });
  $("#banner").hidden = at < last;
}

/** Animate the next event. Resolves to whether it was shown to its end. */
async function advance() {
  stage.interrupt();
  stage.show(game.steps.slice(0, at + 1), 0);
  const [tiles, beats] = game.steps[++at];
  showWords();
  const pace = { tumble: 0.45 / speed, stride: 0.14 / speed, card: 1.2 / speed, beat: 0.7 / speed };
  if (!await stage.perform(game.steps[at], pace)) return false;
  showPosition(130);
  for (const [kind, seat] of beats) if (kind === "win") stage.board.celebrate(tiles[seat]);
  return true;
}

/** @param {boolean} now */
function setPlaying(now) {
  playing = now;
  $("#play").classList.toggle("playing", now);
  $("#play").ariaLabel = now ? "Pause" : "Play";
}

/** @param {number} number */
function seek(number, time = 160) {
  stage.interrupt();
  setPlaying(false);
  at = Math.max(0, Math.min(number, last));
  showWords();
  showPosition(time);
}

function stepOn() {
  setPlaying(false);
  if (at < last) advance();
}

async function togglePlay() {
  if (playing) return seek(at);
  if (at === last) seek(0);
  setPlaying(true);
  while (at < last) {
    const began = performance.now();
    if (!await advance()) return;
    const words = all("#now, #card:not(.past) .effect").flatMap((part) => part.innerText.split(/\s+/));
    const reading = (words.length * SECONDS_A_WORD) / speed - (performance.now() - began) / 1000;
    if (at < last && !await stage.wait(Math.max(reading, 0.6 / speed))) return;
  }
  setPlaying(false);
}

function followAddress() {
  seek(Number(/^#(\d+)$/.exec(location.hash)?.[1] ?? 0), 0);
}

/** A file's address is of no use on another device, and tells of the sender's folders. */
async function copyLink() {
  noteInAddress();
  let words = `Send this file, and say to add #${at} to its address.`;
  if (location.protocol.startsWith("http")) {
    const copied = await navigator.clipboard?.writeText(location.href).then(() => true, () => false);
    words = copied ? "Link copied." : "The address bar has the link to this moment.";
  }
  $("#copied").textContent = words;
}

/** @type {Record<string, () => unknown>} */
const KEYS = {
  ArrowLeft: () => seek(at - 1),
  ArrowRight: stepOn,
  Home: () => seek(0),
  End: () => seek(last),
  " ": togglePlay,
};

addEventListener("keydown", (event) => {
  const target = /** @type {Element} */ (event.target);
  const isTaken = target.closest(event.key === " " ? "button, dialog" : "dialog");
  const isReading = $(".stage").getBoundingClientRect().bottom < innerHeight / 2;
  if (!KEYS[event.key] || isTaken || isReading || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  KEYS[event.key]();
});
// Not `hashchange`, which comes later: by then the timer may have put the old address back.
addEventListener("popstate", followAddress);
addEventListener("click", (event) => {
  const link = /** @type {Element} */ (event.target).closest("a");
  if (!link || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  if (link.id === "link") {
    seek(at);
    copyLink();
    return;
  }
  noteInAddress(); // for Back to return to
  history.pushState(null, "", link.hash);
  followAddress();
  if (!link.closest(".stage")) {
    $("#play").focus({ preventScroll: true });
    scrollTo(0, 0);
  }
});
scrubber.oninput = () => seek(scrubber.valueAsNumber);
scrubber.onfocus = () => { scrubber.ariaValueText = `Step ${at}`; };
$("#back").onclick = KEYS.ArrowLeft;
$("#next").onclick = stepOn;
$("#play").onclick = $("#begin").onclick = togglePlay;
$("#speed").onclick = () => {
  speed = SPEEDS[(SPEEDS.indexOf(speed) + 1) % SPEEDS.length];
  $("#speed").textContent = `${speed}×`;
  $("#speed").ariaLabel = `Speed ${speed}×`;
};

const date = new Date($("time").getAttribute("datetime") ?? "");
$("time").textContent = date.toLocaleDateString("en-GB", { dateStyle: "long" });
stage.seat(game.players);
for (const row of all("#players li")) {
  const key = shape("svg", { class: "key", "aria-hidden": "true" }, shape("path", { class: "line", d: "M0 2h34" }));
  row.append(element("span", { title: "Estimated chance of winning" }), key);
}
// Without scripts #42 scrolls to the story. With them it sets the board, which stays in view.
for (const passage of passages) passage.removeAttribute("id");
document.documentElement.classList.add("js");
followAddress();
if (at) scrollTo(0, 0);
