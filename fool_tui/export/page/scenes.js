// What the table sends, as `web/scenes.py` and `web/session.py` write it.

/** @typedef {import("./board.js").Player & {bot: string | null}} Player */
/** @typedef {[tone: string, ...parts: (string | number)[]]} Sentence a number is a seat's name */
/** @typedef {[turn: number, seat: number, sentences: Sentence[]]} Turn */
/** @typedef {{step: import("./stage.js").Step, turns: Turn[]}} GameEvent */
/** @typedef {[option: string, label: string, outcome: string, tile: number | null]} Option */

/**
 * @typedef {object} Room
 * @property {(Player | null)[]} players
 * @property {number | null} seat
 * @property {number[]} awaited
 * @property {string} about
 * @property {string[]} can the commands that are open
 */

/**
 * @typedef {object} Game
 * @property {number | null} seat
 * @property {number} next_event
 * @property {GameEvent[]} events those that the page doesn't have yet
 * @property {import("./stage.js").Pace} pace
 * @property {number[]} awaited
 * @property {number[]} absent
 * @property {boolean[]} bots
 * @property {number | null} win_offered
 * @property {number | null} time_left
 * @property {number | null} go_on_in
 * @property {{prompt: string, note: string | null, options: Option[], faces: number} | null} question
 * @property {[winner: number | null, headline: string, words: string] | null} ending
 * @property {boolean} rematch_begun
 * @property {string[]} can
 * @property {Player[]} [players] with the markup, in the first view of a game on each socket
 * @property {string} [markup]
 */

/**
 * @typedef {object} Message
 * @property {Room} [room]
 * @property {Game} [game]
 * @property {boolean} [join]
 * @property {string} [chat]
 * @property {string} [player]
 * @property {string} [notice]
 * @property {string} [error]
 * @property {string} [closed]
 * @property {string} [page]
 */

export {};
