// The live page: giving a name, the waiting room, chat, and the way to the game.
import { $, all, element, openDialog } from "./dom.js";
import { GameScreen } from "./game.js";
import { Line } from "./line.js";
import { nameOf, token } from "./stage.js";
import { hello, isKept, lastName } from "./ticket.js";
import { capitalised, isolated, notify } from "./words.js";

/** @typedef {import("./scenes.js").Room} Room */

const MOST_CHAT = 200;
const CHAT_RETOLD = 1000; // earlier lines come again within so long of a new socket, and are no news

const input = (/** @type {string} */ selector) => /** @type {HTMLInputElement} */ ($(selector));
const line = new Line({ opened, heard, lost });
const game = new GameScreen((command) => {
  if (command.do === "keep") {
    line.isSlow = true;
    notify("Making the replay…");
  }
  line.send(command);
});
/** @type {import("./board.js").Player[]} */
let players = [];
let screen = "waiting";
let openedAt = 0;
let isWatching = false;

/** @param {string} name */
function showScreen(name) {
  if (name !== screen) {
    for (const dialog of all("dialog:not(#chat)")) /** @type {HTMLDialogElement} */ (dialog).close();
    scrollTo(0, 0);
  }
  if (name !== "game") game.leave();
  screen = name;
  for (const part of all("#waiting, #join, #room, #game")) part.hidden = part.id !== name;
  $("#porch").hidden = name === "game";
  $("#offline").textContent = "";
  for (const button of all("#porch button")) button.removeAttribute("disabled");
}

function opened() {
  openedAt = performance.now();
  $("#said").replaceChildren();
  // A seat that has been freed is for someone who asks, and not for a watcher's phone that wakes.
  line.send(isWatching ? { ...hello(), watch: true } : hello());
}

function lost() {
  $("#offline").textContent = "Reconnecting…";
  for (const button of all("#porch button")) button.setAttribute("disabled", "");
  game.goOffline();
}

/** @param {import("./scenes.js").Message} message */
function heard(message) {
  const view = message.room ?? message.game;
  if (view) {
    for (const button of all(".chat")) button.hidden = !view.can.includes("say");
    isWatching = view.seat === null;
  }
  if (message.game) {
    showScreen("game");
    game.show(message.game);
    players = game.players;
  } else if (message.room) {
    showRoom(message.room);
  } else if (message.join) {
    askName();
  } else if (message.chat !== undefined) {
    showChat(message.player ?? "", message.chat);
  } else if (message.notice) {
    notify(isolated(message.notice, players));
  } else if (message.error) {
    showError(`${capitalised(isolated(message.error, players))}.`);
  } else if (message.page) {
    save(message.page);
  } else if (message.closed) {
    line.close();
    hello({ name: null }); // so that coming back takes no seat unasked
    showScreen("waiting");
    $("#reason").textContent = `${capitalised(message.closed).replace(/\.$/, "")}.`;
    $("#reason").setAttribute("role", "alert");
    $("#again").hidden = false;
  }
}

function askName() {
  const isNew = screen !== "join";
  hello({ name: null });
  showScreen("join");
  if (!isNew) return;
  input("#name").value = lastName();
  if (!isKept) $("#refused").textContent = "This browser lets the page store nothing, so don't reload it: you would lose your seat.";
  $("#name").focus();
}

/** @param {string} words */
function showError(words) {
  line.isSlow = false;
  game.refused();
  if (screen === "join") $("#refused").textContent = words;
  else if (all("#chat[open]").length) addToChat(element("em", {}, words));
  else notify(words);
}

/** @param {Room} room */
function showRoom({ players: seats, seat, awaited, about, can }) {
  const me = seat === null ? null : seats[seat];
  players = seats.filter((player) => player !== null);
  showScreen("room");
  const waiting = can.includes("start") ? "Start when everyone is here" : "Waiting for the game to begin";
  const news = me ? waiting : "You are watching";
  if ($("#room-news").textContent !== news) $("#room-news").textContent = news;
  $("#about").textContent = about;
  const open = seats.length - players.length;
  $("#seats").replaceChildren(...seats.flatMap((player, at) => {
    const tag = at === seat ? "you" : awaited.includes(at) ? "not here yet" : player?.bot ? "bot" : "";
    return player ? [element("li", {}, token(player), nameOf(player), element("small", {}, tag))] : [];
  }));
  if (open) $("#seats").append(element("li", { class: "fine" }, `${open} open seat${open > 1 ? "s" : ""}`));
  for (const button of all("#room [data-do]")) button.hidden = !can.includes(button.dataset.do ?? "");
  $("#pawn-choice").hidden = $("#rename").hidden = !me || !can.includes("name");
  for (const button of all("#pawn-choice button")) {
    const holder = players.find(({ pawn }) => pawn === button.getAttribute("value"));
    button.className = holder ? `s${holder.colour}` : "";
    button.ariaPressed = String(holder === me);
    button.toggleAttribute("disabled", holder !== undefined && holder !== me);
    button.onclick = () => line.send({ do: "name", name: me?.name, pawn: button.getAttribute("value") });
  }
  $("#rename").onclick = () => {
    input("#renaming input").value = me?.name ?? "";
    openDialog("#renaming");
  };
}

/**
 * @param {string} name
 * @param {string} text
 */
function showChat(name, text) {
  const speaker = players.find((player) => player.name === name);
  const words = () => [speaker ? nameOf(speaker) : element("b", {}, name), ": ", element("bdi", {}, text)];
  addToChat(...words());
  if (all("#chat[open]").length || performance.now() - openedAt < CHAT_RETOLD) return;
  notify(...words());
  for (const button of all(".chat")) button.classList.add("unread");
}

/** @param {(Node | string)[]} words */
function addToChat(...words) {
  const said = $("#said");
  said.append(element("p", {}, ...words));
  if (said.children.length > MOST_CHAT) said.children[0].remove();
  said.scrollTop = said.scrollHeight;
}

/** @param {string} page */
function save(page) {
  line.isSlow = false;
  const href = URL.createObjectURL(new Blob([page], { type: "text/html" }));
  element("a", { href, download: "fools-journey.html" }).click();
  notify("The replay is one page, among your downloads.");
}

$("#join").onsubmit = (event) => {
  event.preventDefault();
  $("#refused").textContent = "";
  for (const button of all("#join button")) button.setAttribute("disabled", "");
  line.send(hello({ name: input("#name").value, watch: event.submitter?.id === "watch" }));
};
$("#renaming form").onsubmit = () => line.send({ do: "name", name: input("#renaming input").value });
$("#say").onsubmit = (event) => {
  event.preventDefault();
  if ($("#offline").textContent) return; // the line stays in its box
  line.send({ do: "say", text: input("#say input").value });
  input("#say input").value = "";
};
for (const button of all("#room [data-do]")) {
  button.onclick = () => {
    hello({ watch: false });
    line.send({ do: button.dataset.do });
  };
}
for (const button of all(".chat")) {
  button.onclick = () => {
    for (const each of all(".chat")) each.classList.remove("unread");
    openDialog("#chat");
    $("#say input").focus(); // not `autofocus`, which at loading competes with the name's box
    $("#said").scrollTop = $("#said").scrollHeight;
  };
}
$("#again").onclick = () => location.reload();
addEventListener("hashchange", () => location.reload()); // another table's link
document.documentElement.classList.add("js");
