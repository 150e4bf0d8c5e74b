// Plays the steps that the engine worked out. No rule of the game is written here.
"use strict";
const $ = (selector) => document.querySelector(selector);
const all = (selector) => [...document.querySelectorAll(selector)];

const game = JSON.parse($("#game").textContent);
const steps = game.steps.map(([tiles, chances, beats, statuses, options]) => (
  { tiles, chances, beats, statuses, options }
));
const last = steps.length - 1;
const pawns = all(".pawn");
const colourOf = (seat) => pawns[seat].classList[1];
const tiles = [null, ...all(".tile")];
const passages = all("article > div");
const curves = $("#road").getAttribute("d").split("C"); // curves[n] leads from tile n to n + 1
const calm = matchMedia("(prefers-reduced-motion: reduce)");
const SPEEDS = [1, 2, 4, 0.5];
const PIPS = ["", "4", "26", "246", "0268", "02468", "023568"]; // places in a 3 by 3 grid

let at = 0;
let speed = 1;
let playing = false;
let run = 0; // counts seeks, so that an animation can tell that it has been overtaken
let linkTimer;

// Drawing

function shape(parent, name, attributes, text = "") {
  const node = parent.appendChild(document.createElementNS($("#board").namespaceURI, name));
  for (const [key, value] of Object.entries(attributes)) node.setAttribute(key, value);
  node.textContent = text;
  return node;
}

function centre(tile) {
  const { e, f } = tiles[tile].transform.baseVal[0].matrix;
  return [e, f];
}

function animate(node, frames, time) {
  if (!calm.matches) node.animate(frames, { duration: time / speed, easing: "ease-out" });
}

function placePawns(standing, time) {
  $("#board").style.setProperty("--stride", `${time / speed}ms`);
  standing.forEach((tile, seat) => {
    const [x, y] = centre(tile);
    const among = (others) => others.filter((other) => other === tile).length;
    const rank = among(standing.slice(0, seat));
    pawns[seat].style.cssText = `--x:${x};--y:${y};--rank:${rank};--crowd:${among(standing)}`;
  });
}

function drawTrail(seat, path) {
  const [low, high] = [Math.min(...path), Math.max(...path)];
  const d = [`M${centre(low).join(" ")}`, ...curves.slice(low, high)].join("C");
  shape($("#trail"), "path", { d, class: colourOf(seat) });
}

function showDice(dice) {
  $("#dice").replaceChildren();
  for (const [seat, face] of dice) {
    const die = shape($("#dice"), "svg", {
      viewBox: "0 0 12 12", class: colourOf(seat), role: "img", "aria-label": `A die shows ${face}`,
    });
    for (const pip of PIPS[face]) {
      shape(die, "circle", { cx: 3 + 3 * (pip % 3), cy: 3 + 3 * Math.floor(pip / 3), r: 1.15 });
    }
  }
}

function showCard(number, acting) {
  const [numeral, name, effect] = game.cards[number];
  $("#card small").textContent = numeral;
  $("#card figcaption").textContent = name;
  $("#card use").setAttribute("href", `#art${number}`);
  $("#card").classList.toggle("past", !acting);
  $("#effect").textContent = effect;
  all(".arcana").forEach((tile, index) => tile.classList.toggle("acting", acting && index === number));
}

function showOptions(options) {
  options.forEach(([tile, chance, best], index) => {
    const [x, y] = centre(tile);
    const above = options.slice(0, index).filter(([other]) => other === tile).length;
    const kind = best ? "best" : "";
    shape($("#rings"), "circle", { cx: x, cy: y, r: 50, class: kind });
    const label = shape($("#labels"), "g", { transform: `translate(${x} ${y + 46 + 34 * above})`, class: kind });
    shape(label, "rect", { x: -38, y: -16, width: 76, height: 32, rx: 16 });
    shape(label, "text", { y: 9 }, `${chance}%`);
  });
}

function showPlayers({ tiles: standing, chances, statuses }) {
  all("#players li").forEach((row, seat) => {
    row.style.setProperty("--chance", `${chances[seat]}%`);
    row.title = [`on ${standing[seat]}`, statuses[seat]].filter(Boolean).join(", ");
    row.querySelector("small").textContent = row.title;
    row.querySelector("span").textContent = `${chances[seat]}%`;
  });
}

function showPlace() {
  const passage = passages[at];
  $("#now").className = passage.parentNode.className;
  $("#now").replaceChildren(
    ...[passage.parentNode.firstElementChild, ...passage.children].map((node) => node.cloneNode(true)),
  );
  $(".current")?.classList.remove("current");
  passage.classList.add("current");
  $("#scrubber").value = at;
  $("#cursor").style.setProperty("--along", `${(100 * at) / (last || 1)}%`);
  $("#link").textContent = `Event ${at} of ${last}`;
  $("#link").href = `#${at}`;
  $("#begin").hidden = at > 0 || !last;
  $("#banner")?.classList.remove("shown");
  for (const layer of all("#trail, #rings, #labels")) layer.replaceChildren();
}

// The newest beat of these kinds up to this event, and whether it is this event's own.
function latest(...kinds) {
  for (let number = at; number > 0; number--) {
    const beat = steps[number].beats.findLast(([kind]) => kinds.includes(kind));
    if (beat) return [beat, number === at];
  }
  return [null, false];
}

// Everything as it stands after the current event.
function settle(time) {
  const step = steps[at];
  const [card, acting] = latest("card", "ask", "win");
  showPlace();
  showCard(card ? card[2] : 0, acting || !at);
  if (!card) $("#effect").textContent = "Race out to 86, and be first back on 82.";
  showDice(latest("dice")[0]?.slice(1) ?? []);
  showPlayers(step);
  showOptions(step.options);
  placePawns(step.tiles, time);
  for (const [kind, seat, ...path] of step.beats) if (kind === "walk") drawTrail(seat, path);
  $("#banner")?.classList.toggle("shown", at === last);
}

function celebrate(seat) {
  const [x, y] = centre(steps[at].tiles[seat]);
  for (let index = 0; index < 36; index++) {
    const spark = shape($("#labels"), "use", { href: "#spark", class: `s${index % 6}`, opacity: 0 });
    const reach = 140 + 70 * (index % 5);
    animate(spark, [
      { opacity: 1, transform: `translate(${x}px, ${y}px) scale(3)` },
      { opacity: 0, transform: `translate(${x + reach * Math.cos(index)}px, ${y + 120 + reach * Math.sin(index)}px)` },
    ], 1800);
  }
}

// Moving about

// Resolves to whether the animation may go on.
function wait(time) {
  const mine = run;
  return new Promise((done) => setTimeout(() => done(run === mine), time / speed));
}

async function perform([kind, ...rest], standing) {
  const [seat, ...path] = rest;
  const hop = (height, time) => animate(
    pawns[seat].firstChild, { transform: ["none", `translateY(-${height}px)`, "none"] }, time,
  );
  if (kind === "dice") {
    showDice(rest);
    for (const die of $("#dice").children) {
      animate(die, { transform: ["rotate(-300deg) scale(.4)", "none"] }, 400);
    }
    return wait(450);
  }
  if (kind === "card") {
    showCard(path[0], true);
    animate($("#card"), { transform: ["perspective(400px) rotateY(90deg)", "none"] }, 400);
    return wait(1000);
  }
  if (kind === "walk") {
    for (let index = 1; index < path.length; index++) {
      standing[seat] = path[index];
      placePawns(standing, 130);
      drawTrail(seat, path.slice(index - 1, index + 1));
      hop(24, 130);
      if (!await wait(140)) return false;
    }
  } else if (kind === "jump" || kind === "swap") {
    if (kind === "swap") [standing[seat], standing[path[1]]] = [path[0], path[2]];
    else standing[seat] = path[1];
    placePawns(standing, 650);
    hop(90, 650);
    return wait(700);
  }
  return true;
}

// Animates the next event. Resolves to whether it was shown to its end.
async function advance() {
  run++;
  settle(0);
  const standing = [...steps[at++].tiles];
  showPlace();
  showLink();
  $("#card").classList.add("past");
  for (const beat of calm.matches ? [] : steps[at].beats) {
    if (!await perform(beat, standing)) return false;
  }
  settle(130);
  const win = steps[at].beats.find(([kind]) => kind === "win");
  if (win) celebrate(win[1]);
  return true;
}

function setPlaying(now) {
  playing = now;
  $("#play").classList.toggle("playing", now);
  $("#play").setAttribute("aria-label", now ? "Pause" : "Play");
}

function seek(number) {
  run++;
  setPlaying(false);
  at = Math.max(0, Math.min(number, last));
  settle(160);
  showLink();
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
    if (!await advance()) return;
    // A note or a choice stays long enough to be read.
    const reading = passages[at].querySelector("blockquote, ul")?.textContent.length ?? 0;
    if (at < last && !await wait((calm.matches ? 1500 : 550) + 30 * reading)) return;
  }
  setPlaying(false);
}

// Browsers limit how often the address may change, so it waits for the scrubbing to rest.
function showLink() {
  clearTimeout(linkTimer);
  linkTimer = setTimeout(() => history.replaceState(null, "", `#${at}`), 300);
}

function followLink() {
  seek(Number(/^#(\d+)$/.exec(location.hash)?.[1] ?? 0));
}

const KEYS = {
  ArrowLeft: () => seek(at - 1),
  ArrowRight: stepOn,
  Home: () => seek(0),
  End: () => seek(last),
  " ": togglePlay,
};

addEventListener("keydown", (event) => {
  const pressesButton = event.key === " " && event.target.matches("button");
  if (!KEYS[event.key] || pressesButton || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  KEYS[event.key]();
});
addEventListener("hashchange", followLink);
addEventListener("click", (event) => {
  const link = event.target.closest("a");
  if (!link || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  seek(Number(link.hash.slice(1)));
  if (link.id === "link") {
    navigator.clipboard?.writeText(link.href).then(() => { link.textContent = "Link copied"; }, () => {});
  } else if (!link.closest(".stage")) {
    scrollTo({ top: 0, behavior: calm.matches ? "auto" : "smooth" });
  }
});
$("#scrubber").oninput = (event) => seek(event.target.valueAsNumber);
$("#back").onclick = KEYS.ArrowLeft;
$("#next").onclick = stepOn;
$("#play").onclick = $("#begin").onclick = togglePlay;
$("#speed").onclick = () => {
  speed = SPEEDS[(SPEEDS.indexOf(speed) + 1) % SPEEDS.length];
  $("#speed").textContent = `${speed}×`;
};

// Without scripts #42 scrolls to the story. With them it sets the board, which stays in view.
for (const passage of passages) passage.removeAttribute("id");
document.documentElement.classList.add("js");
followLink();
if (at) scrollTo(0, 0);
