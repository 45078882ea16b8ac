// Keeps the latest games in the browser's storage. Where that is full or forbidden, the page says so.

import { showUnsaved } from "./status.js";

const prefix = "fluke.game.";
const index = "fluke.games";
const maxGames = 50;

/**
 * The latest game of each kind, where it could not be stored and is only in the engine's memory.
 * @type {Map<string, string>}
 */
const unsaved = new Map();

/**
 * @param {string} id
 * @returns {string} the game's record, or nothing
 */
export const load = (id) => localStorage.getItem(prefix + id) ?? "";

/** Returns the ids of the stored games, with the last played at the end. */
const stored = () => (localStorage.getItem(index) ?? "").split(" ").filter(Boolean);

/** @param {string} record which may be damaged */
const kindOf = (record) => record.match(/"kind": ?"(.*?)"/)?.[1] ?? "";

/**
 * @param {string} kind
 * @returns {string} the id of the game of that kind that was last played, or nothing
 */
export const latest = (kind) => unsaved.get(kind) ?? stored().reverse().find((id) => kindOf(load(id)) === kind) ?? "";

/**
 * Stores a game. To make room it forgets the oldest, but never the latest of a kind, which can be carried on with.
 * @param {string} id
 * @param {string} record
 */
function store(id, record) {
  let others = stored().filter((other) => other !== id);
  const kinds = others.map((other) => kindOf(load(other)));
  const spare = others.filter((_, i) => kinds.lastIndexOf(kinds[i]) > i);
  const forgetOldest = () => {
    const oldest = spare.shift();
    localStorage.removeItem(prefix + oldest);
    others = others.filter((other) => other !== oldest);
  };
  while (others.length >= maxGames && spare.length > 0) forgetOldest();
  for (;;) {
    try {
      localStorage.setItem(index, [...others, id].join(" "));
      localStorage.setItem(prefix + id, record);
      return;
    } catch (error) {
      if (spare.length === 0) throw error;
      forgetOldest();
    }
  }
}

/** @param {[string, string]} game its id and its record */
export function save([id, record]) {
  try {
    store(id, record);
    unsaved.delete(kindOf(record));
  } catch {
    unsaved.set(kindOf(record), id);
  }
  showUnsaved(unsaved.has(kindOf(record)));
}
