// What this browser keeps for a link: the secret that its seat belongs to, and its name there.

/** @typedef {{secret: string, name: string | null, watch: boolean}} Ticket */

const link = location.hash.slice(1);
const KEY = `fools-journey:${link}`;
const NAME_KEY = "fools-journey-name";

/** @type {Map<string, string>} for a browser that lets the page store nothing */
const remembered = new Map();
export let isKept = true;

/** @param {string} key */
function read(key) {
  try {
    return localStorage.getItem(key) ?? remembered.get(key);
  } catch {
    return remembered.get(key);
  }
}

/**
 * @param {string} key
 * @param {string} value
 */
function write(key, value) {
  remembered.set(key, value);
  try {
    localStorage.setItem(key, value);
  } catch {
    isKept = false;
  }
}

function newSecret() {
  const bytes = crypto.getRandomValues(new Uint8Array(16)); // this one works over plain HTTP too
  return [...bytes].map((byte) => byte.toString(16).padStart(2, "0")).join("");
}

/**
 * The greeting for the table. It is stored before it is sent, so that no seat is ever orphaned.
 * @param {Partial<Ticket>} [changes]
 */
export function hello(changes) {
  /** @type {Ticket} */
  const ticket = { secret: newSecret(), name: null, watch: false, ...JSON.parse(read(KEY) ?? "{}"), ...changes };
  write(KEY, JSON.stringify(ticket));
  if (ticket.name) write(NAME_KEY, ticket.name);
  return { link, ...ticket };
}

export function lastName() {
  return read(NAME_KEY) ?? "";
}
