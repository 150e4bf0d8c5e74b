// The socket to the table. It notices when it has gone quiet, and comes back by itself.

const PING_AFTER = 2500;
const PATIENCE = 5000; // for any reply to a ping
const SLOW_PATIENCE = 60_000; // while the table is known to be busy for us
const CONNECT_PATIENCE = 10_000;
const RETRY_AFTER = 1000;

/**
 * @typedef {object} Listener
 * @property {() => void} opened
 * @property {(message: import("./scenes.js").Message) => void} heard
 * @property {() => void} lost
 */

export class Line {
  isSlow = false;
  /** @type {WebSocket | undefined} */ #socket;
  #listener;
  #timer = 0;

  /** @param {Listener} listener */
  constructor(listener) {
    this.#listener = listener;
    this.#connect();
    // A phone that wakes finds out at once whether its socket still lives.
    document.addEventListener("visibilitychange", () => this.#ping());
  }

  /** @param {object} message */
  send(message) {
    if (this.#socket?.readyState === WebSocket.OPEN) this.#socket.send(JSON.stringify(message));
  }

  close() {
    clearTimeout(this.#timer);
    if (!this.#socket) return;
    this.#socket.onopen = this.#socket.onmessage = this.#socket.onclose = null;
    this.#socket.close();
    this.#socket = undefined;
  }

  #connect() {
    const url = new URL("socket", location.href);
    url.protocol = url.protocol.replace("http", "ws");
    this.#socket = new WebSocket(url);
    this.#socket.onopen = () => this.#listener.opened();
    this.#socket.onclose = () => this.#lose();
    this.#socket.onmessage = ({ data }) => {
      this.#after(PING_AFTER, () => this.#ping());
      this.#listener.heard(JSON.parse(data));
    };
    this.#after(CONNECT_PATIENCE, () => this.#lose());
  }

  #ping() {
    if (this.#socket?.readyState !== WebSocket.OPEN) return;
    this.send({ do: "ping" });
    this.#after(this.isSlow ? SLOW_PATIENCE : PATIENCE, () => this.#lose());
  }

  #lose() {
    this.close();
    this.isSlow = false;
    this.#listener.lost();
    // At odd times, so that a server's guests don't all come back in one instant.
    this.#after(RETRY_AFTER * (0.5 + Math.random()), () => this.#connect());
  }

  /**
   * @param {number} time
   * @param {() => void} action
   */
  #after(time, action) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(action, time);
  }
}
