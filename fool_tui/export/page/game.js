// A game as it is played: its events in turn, and then what this person may do.
import { $, all, element, openDialog, shape } from "./dom.js";
import { Stage, token } from "./stage.js";
import { capitalised, isolated, paragraph } from "./words.js";

/** @typedef {import("./scenes.js").Game} Game */
/** @typedef {import("./scenes.js").GameEvent} GameEvent */

const TITLE = document.title;
const DOUBLE_TAP = 400; // the controls rest for so long after a tap, lest its twin answer the next question
const ENDING_SHOWN = 4000; // at the least, before a rematch that has begun is followed
const MOST_BEHIND = 4; // events, beyond which the page jumps to the present
const URGENT = 15; // seconds on the clock
const MOST_ON_A_TILE = 6; // letters

export class GameScreen {
  #stage = new Stage();
  #send;
  /** @type {Game | undefined} */ #view;
  /** @type {GameEvent[]} */ #shown = [];
  /** @type {GameEvent[]} */ #coming = [];
  /** @type {Record<string, number>} */ #timers = {};
  #isPlaying = false;
  #isResting = false;
  #isOnline = true;
  #answered = 0; // the event that an answer is on its way for
  #asked = 0; // the event whose question is on show
  #buzzed = 0;
  #deadline = 0;
  #endedAt = 0; // when the ending was first shown
  #isFollowing = false; // a rematch that has begun
  #turn = 0; // the last that the story has a heading for

  /** @param {(command: {do: string} & Record<string, unknown>) => void} send */
  constructor(send) {
    this.#send = send;
    $("#roll").onclick = () => {
      const faces = all("#faces :checked").map((face) => Number(face.getAttribute("value")));
      this.#answer(faces.length ? faces : null);
    };
    $("#faces").onchange = () => this.#enable();
    $("#more").onclick = () => openDialog("#menu");
    $("#resign").onclick = () => send({ do: "resign" });
    addEventListener("keydown", (event) => {
      const isFree = !event.repeat && !event.ctrlKey && !event.metaKey && !event.altKey && !all("dialog[open]").length;
      if (isFree && /^[1-9]$/.test(event.key)) all("#options button")[Number(event.key) - 1]?.click();
    });
    addEventListener("resize", () => this.#showLatest());
    setInterval(() => this.#showClock(), 500);
  }

  get players() {
    return this.#stage.players;
  }

  /** @param {Game} view */
  show(view) {
    this.#view = view;
    this.#isOnline = true;
    this.#deadline = view.time_left === null ? 0 : performance.now() + 1000 * view.time_left;
    if (view.markup && view.players) this.#setUp(view.markup, view.players, view.seat);
    this.#coming.push(...view.events);
    this.#callForTurn(view);
    clearTimeout(this.#timers["go on"]);
    if (view.go_on_in) this.#later("go on", 1000 * view.go_on_in + 100, () => {
      view.can.push("go_on");
      this.#showControls(view);
    });
    if (view.markup) this.#catchUp();
    if (!this.#isPlaying) this.#play();
  }

  leave() {
    Object.values(this.#timers).forEach(clearTimeout);
    this.#stage.interrupt();
    this.#view = undefined;
    this.#coming = [];
    this.#isResting = false;
    document.title = TITLE;
  }

  goOffline() {
    this.#isOnline = false;
    this.#enable();
  }

  /** An answer that was refused may be given again. */
  refused() {
    this.#answered = 0;
    this.#enable();
  }

  /**
   * @param {string} markup the table's own, with nobody's words in it unescaped
   * @param {import("./board.js").Player[]} players
   * @param {number | null} seat
   */
  #setUp(markup, players, seat) {
    const parsed = new DOMParser().parseFromString(markup, "text/html");
    $("#tiles").replaceChildren(...$("svg", parsed).children);
    $("#rules").replaceChildren(...$("div", parsed).children);
    for (const part of all("#story, #now")) part.replaceChildren();
    clearTimeout(this.#timers.rematch);
    this.#stage.interrupt();
    this.#stage.seat(players);
    if (seat !== null) all(".pawn")[seat].append(ownLabel());
    [this.#shown, this.#coming] = [[], []];
    this.#answered = this.#asked = this.#buzzed = this.#turn = this.#endedAt = 0;
    this.#isFollowing = false;
  }

  /** @param {Game} view */
  #callForTurn({ question, seat, win_offered, next_event }) {
    const isMine = question !== null || (seat !== null && win_offered === seat);
    document.title = isMine ? `● Your turn · ${TITLE}` : TITLE;
    // Not for a question that follows their own answer. A browser refuses until it has been tapped.
    const followsOwn = this.#answered > 0 && next_event === this.#answered + 1;
    const isNews = isMine && next_event !== this.#buzzed && !followsOwn;
    if (isNews && navigator.userActivation?.hasBeenActive) navigator.vibrate?.([90, 60, 90]);
    if (isMine) this.#buzzed = next_event;
  }

  async #play() {
    this.#isPlaying = true;
    while (this.#view && this.#coming.length) {
      if (document.hidden || this.#coming.length > MOST_BEHIND || !this.#view.pace.beat) {
        this.#catchUp();
        break;
      }
      const event = this.#coming[0];
      this.#showControls(this.#view);
      if (!await this.#stage.perform(event.step, this.#view.pace)) continue;
      this.#coming.shift();
      this.#tell([event]);
    }
    this.#isPlaying = false;
    if (this.#view) this.#showControls(this.#view);
  }

  #catchUp() {
    this.#tell(this.#coming.splice(0));
  }

  /**
   * Put these events on the board and in the story.
   * @param {GameEvent[]} events
   */
  #tell(events) {
    const isFirst = !this.#shown.length;
    const turns = events.flatMap((event) => event.turns);
    this.#shown.push(...events);
    this.#stage.show(this.#shown.map((event) => event.step), isFirst ? 0 : 130);
    for (const [turn, seat, sentences] of turns) {
      if (turn !== this.#turn) {
        $("#story").prepend(element("article", { class: `s${this.players[seat].colour}` }, element("h3", {}, `Turn ${turn}`)));
      }
      this.#turn = turn;
      all("#story article")[0]?.append(paragraph(sentences, this.players));
    }
    if (!isFirst) announce(...turns.map(([, , sentences]) => paragraph(sentences, this.players)));
    const { standing, board } = this.#stage;
    const mine = [standing[this.#view?.seat ?? this.#view?.awaited[0] ?? 0]];
    const win = events.at(-1)?.step[1].find(([kind]) => kind === "win");
    clearTimeout(this.#timers.look);
    if (win) {
      board.lookAt([standing[win[1]]], isFirst);
      board.celebrate(standing[win[1]]);
    } else if (isFirst) {
      board.lookAt(mine, true);
    } else {
      this.#later("look", 2000 * (this.#view?.pace.card ?? 0), () => this.#coming.length || this.#asked || board.lookAt(mine));
    }
  }

  /** The newest event whole, after as much of what went before as there is room for. */
  #showLatest() {
    const told = this.#shown.slice(-20).map((event) => event.turns.flatMap((turn) => turn[2]));
    const [newest, ...earlier] = told.filter((one) => one.length).reverse().map((one) => paragraph(one, this.players));
    $("#now").replaceChildren(newest ?? "");
    const room = $("#moment").offsetHeight;
    for (const words of earlier) {
      $("#now").prepend(words);
      if ($("#moment").offsetHeight > room) return words.remove();
    }
  }

  /** @param {Game} view */
  #showControls(view) {
    const isSettled = !this.#coming.length;
    const [question, ending] = isSettled ? [view.question, view.ending] : [null, null];
    const words = isSettled ? isolated(this.#prompt(view), this.players) : "…";
    if (words !== $("#prompt").textContent && (question || ending)) announce(element("p", {}, words));
    $("#prompt").textContent = words;
    $("#controls").classList.toggle("mine", question !== null);
    $("#note").textContent = isolated(question?.note ?? "", this.players);
    $("#roll").hidden = Boolean(question?.options.length || ending || view.seat === null || view.bots[view.seat]);
    $("#banner").hidden = !ending;
    if (ending) {
      const [winner, headline] = ending;
      const pawn = winner === null ? "" : token(this.players[winner]);
      $("#banner").replaceChildren(pawn, isolated(headline, this.players));
      this.#endedAt ||= performance.now();
      if (view.rematch_begun) this.#follow();
    }
    if (isSettled) this.#stage.showTurn(ending ? [ending[0] ?? -1] : view.awaited);
    all("#players li").forEach((row, seat) => {
      const tag = view.absent.includes(seat) ? "away" : view.bots[seat] ? "bot" : "";
      $("small", row).dataset.tag = [seat === view.seat ? "you" : "", tag].filter(Boolean).join(", ");
    });
    if ((question ? view.next_event : 0) !== this.#asked || (!question && !$("#options").hidden)) this.#ask(view, question);
    this.#offer(view, isSettled);
    this.#showClock();
    this.#showLatest();
    this.#enable();
  }

  /** Go to the rematch soon, since its clock is running. */
  #follow() {
    if (this.#isFollowing) return;
    this.#isFollowing = true;
    this.#later("rematch", this.#endedAt + ENDING_SHOWN - performance.now(), () => this.#send({ do: "rematch" }));
  }

  /** @param {Game} view */
  #prompt({ ending, question, seat, win_offered, awaited, absent, can, rematch_begun }) {
    if (ending) return rematch_begun ? "The rematch has begun." : ending[2];
    if (seat !== null && win_offered === seat) return "The others have resigned.";
    if (question) return `Your turn. ${capitalised(question.prompt)}${question.prompt.endsWith("?") ? "" : "."}`;
    if (can.includes("come_back")) return "A bot is playing for you.";
    const names = awaited.map((one) => `${this.players[one].name}${absent.includes(one) ? ", who is away" : ""}`);
    const waiting = names.length ? `Waiting for ${names.join(" and ")}…` : "…";
    return seat === null ? `You are watching. ${waiting}` : waiting;
  }

  /**
   * @param {Game} view
   * @param {Game["question"]} question
   */
  #ask({ next_event, seat }, question) {
    const options = question?.options ?? [];
    this.#asked = question ? next_event : 0;
    $("#options").hidden = !options.length;
    $("#options").replaceChildren(...options.map(([option, label, outcome]) => {
      const words = [element("b", {}, label), " ", element("span", {}, isolated(outcome, this.players))];
      const button = element("button", { class: "option" }, ...words);
      button.onclick = () => this.#answer(option);
      return button;
    }));
    $("#faces").replaceChildren(...Array.from({ length: question?.faces ?? 0 }, (_, die) => facesOf(die)));
    const marks = options.flatMap(([option, , , tile]) => (tile ? [{ tile, label: option.length > MOST_ON_A_TILE ? "" : option }] : []));
    this.#stage.board.mark(marks);
    if (question && seat !== null) this.#stage.board.lookAt([this.#stage.standing[seat], ...marks.map((mark) => mark.tile)]);
  }

  /**
   * The commands that the moment calls for go below the prompt, and the others in the menu.
   * @param {Game} view
   * @param {boolean} isSettled
   */
  #offer({ can, ending, awaited, absent, win_offered }, isSettled) {
    /** @type {(seat: number) => Offer} */
    const handOver = (seat) => [`Let a bot play for ${this.players[seat].name}`, "hand_over", this.players[seat].name];
    /** @type {Offer[]} */
    const now = [["Take my seat back", "come_back"], ["Go on without them", "go_on"], ["Rematch", "rematch"]];
    /** @type {Offer[]} */
    const anyTime = [...absent.map(handOver), ["Resign", "resign"]];
    now.push(...absent.filter((seat) => awaited.includes(seat)).map(handOver));
    (win_offered === null ? anyTime : now).push(["Take the win", "take_win"], ["Play on", "play_on"]);
    if (ending) now.push(["Keep the replay", "keep"]);
    const isOpen = (/** @type {Offer} */ [, tag]) => can.includes(tag) || tag === "keep";
    this.#fill($("#offers"), now.filter(isOpen).filter(([, tag]) => isSettled || tag === "come_back"));
    this.#fill($("#seat-commands"), anyTime.filter(isOpen));
  }

  /**
   * A button is replaced only when it changes, so that it keeps the focus and a tap that has begun.
   * @param {HTMLElement} row
   * @param {Offer[]} offers
   */
  #fill(row, offers) {
    if (row.dataset.offers === JSON.stringify(offers)) return;
    row.dataset.offers = JSON.stringify(offers);
    row.replaceChildren(...offers.map(([label, tag, player]) => {
      const isMain = ["rematch", "come_back", "take_win"].includes(tag);
      const button = element("button", { class: isMain ? "big gilt" : "button" }, label);
      button.onclick = () => {
        button.closest("dialog")?.close();
        if (tag === "resign") openDialog("#sure");
        else this.#tap({ do: tag, player });
      };
      return button;
    }));
  }

  /** @param {string | number[] | null} given */
  #answer(given) {
    this.#answered = this.#asked;
    this.#tap({ do: "answer", event: this.#asked, with: given });
  }

  /** @param {{do: string} & Record<string, unknown>} command */
  #tap(command) {
    this.#send(command);
    this.#isResting = true;
    this.#enable();
    this.#later("rest", DOUBLE_TAP, () => {
      this.#isResting = false;
      this.#enable();
    });
  }

  #enable() {
    const isReady = this.#isOnline && !this.#isResting;
    const mayAnswer = isReady && this.#asked > this.#answered && Boolean(this.#view?.can.includes("answer"));
    const hasFaces = all("#faces :checked").length === $("#faces").children.length;
    $("#roll").toggleAttribute("disabled", !mayAnswer || !hasFaces || $("#roll").hidden === true);
    for (const option of all("#options button")) option.toggleAttribute("disabled", !mayAnswer);
    for (const offer of all("#offers button")) offer.toggleAttribute("disabled", !isReady);
    // A control that is disabled loses the keys. A choice takes them as a group, so Enter picks nothing.
    const focused = document.activeElement;
    if (mayAnswer && (focused === document.body || focused?.matches("#roll, #options"))) {
      $($("#options").hidden ? "#roll" : "#options").focus({ preventScroll: true });
    }
  }

  #showClock() {
    const left = Math.ceil((this.#deadline - performance.now()) / 1000);
    $("#clock").textContent = this.#deadline && left >= 0 && left < 100 && !this.#coming.length ? `${left} s` : "";
    $("#clock").classList.toggle("urgent", left <= URGENT);
  }

  /**
   * @param {string} name a later call with this name replaces the earlier
   * @param {number} time
   * @param {() => unknown} action
   */
  #later(name, time, action) {
    clearTimeout(this.#timers[name]);
    this.#timers[name] = setTimeout(action, Math.min(time, 2 ** 31 - 1));
  }
}

/** @typedef {[label: string, command: string, player?: string]} Offer */

/**
 * For a screen reader, which reads what is added.
 * @param {HTMLElement[]} paragraphs
 */
function announce(...paragraphs) {
  $("#told").append(...paragraphs);
  for (const old of all("#told > *").slice(0, -20)) old.remove();
}

function ownLabel() {
  const plate = shape("rect", { x: -25, y: -93, width: 50, height: 25, rx: 12 });
  return shape("g", { id: "you" }, plate, shape("text", { y: -75 }, "you"));
}

/**
 * With real dice, a row of six faces to pick from.
 * @param {number} die
 */
function facesOf(die) {
  const faces = [1, 2, 3, 4, 5, 6].map((value) =>
    element("label", {}, element("input", { type: "radio", name: `die${die}`, value }), String(value)),
  );
  return element("div", { role: "radiogroup", "aria-label": `What die ${die + 1} shows` }, ...faces);
}
