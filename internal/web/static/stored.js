// The programs that a visitor has written, in the browser's storage.
//
// Each has a key of its own and there is no index, so tabs that save different programs cannot undo each other.

const prefix = "fluke.program.";
/** A record of any other version is left as it is. */
const version = 1;

/**
 * @typedef {object} Program
 * @property {string} id
 * @property {string} text
 * @property {string} name given by the visitor, or ""
 * @property {number} edited in milliseconds since 1970
 * @property {string} writer stands for the page that last changed the text
 */

export const newID = () => crypto.getRandomValues(new Uint32Array(2)).join("-");

/**
 * @param {string} id
 * @returns {Program | undefined} nothing if it is gone or damaged, or storage is forbidden
 */
export function read(id) {
  try {
    const record = JSON.parse(localStorage.getItem(prefix + id) ?? "");
    if (record.version !== version || typeof record.text !== "string") return undefined;
    return { id, text: record.text, name: String(record.name ?? ""), edited: Number(record.edited) || 0, writer: String(record.writer) };
  } catch {
    return undefined;
  }
}

/** Returns every program, the last edited first. */
export function readAll() {
  try {
    const ids = Object.keys(localStorage).filter((key) => key.startsWith(prefix)).map((key) => key.slice(prefix.length));
    return ids.flatMap((id) => read(id) ?? []).sort((a, b) => b.edited - a.edited);
  } catch {
    return [];
  }
}

/**
 * @param {Program} program
 * @returns {boolean} false if storage is full or forbidden
 */
export function write({ id, ...record }) {
  try {
    localStorage.setItem(prefix + id, JSON.stringify({ version, ...record }));
    return true;
  } catch {
    return false;
  }
}

/** @param {string} id */
export function remove(id) {
  if (read(id)) localStorage.removeItem(prefix + id);
}

/**
 * Notes which program this tab is writing, since its address lags behind the keys. A reload can lose history.state.
 * @param {string} writer or "" for none
 */
export function noteWriter(writer) {
  try {
    sessionStorage.setItem("fluke.writer", writer);
  } catch {
    // The address will have to do.
  }
}

export function writerBeforeReload() {
  try {
    const [arrival] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
    return (arrival.type === "reload" && sessionStorage.getItem("fluke.writer")) || undefined;
  } catch {
    return undefined;
  }
}

/** Reports whether storage has room for a short program. */
export function hasRoom() {
  try {
    localStorage.setItem("fluke.room", " ".repeat(200));
    localStorage.removeItem("fluke.room");
    return true;
  } catch {
    return false;
  }
}

/**
 * Returns what to call a program: its name, its opening comment, its first label, or else how it starts.
 * @param {{text: string, name?: string}} program
 */
export function titleOf({ text, name }) {
  const start = text.slice(0, 2000).trim();
  const found = start.match(/^#+[ \t]*([^#\s].*)/) ?? start.match(/(?:^|[\n;]) *"([^"\n]+)" *:/);
  const letters = [...(name || found?.[1] || start.replace(/\s*\n\s*/g, "; ")).trim()];
  return letters.length > 60 ? `${letters.slice(0, 59).join("")}…` : letters.join("");
}
