// Saves what is typed, at every key, as one of the visitor's programs.
//
// An example or a link is nobody's program until it is changed, and then it becomes a new one. So does a text that
// another tab has also changed, or that is typed in place of a whole program. Only an edit overwrites anything.

import { editor, rewrite } from "./editor.js";
import { find, here, left } from "./page.js";
import { hasRoom, newID, noteWriter, read, readAll, remove, titleOf, write, writerBeforeReload } from "./stored.js";

/** @typedef {import("./stored.js").Program} Program */

const unsaved = find("#unsaved-program");
const plainTitle = document.title;
/** A program no longer than this is a quick question, which the next may replace. */
const longestScrap = 40;

/**
 * The stored program that the editor shows, as this page last read or wrote it.
 * @type {Program | undefined}
 */
let current;
/** Stands for this page, since it last opened a program. */
let writer = newID();
/**
 * The texts on either side of each change of program, with their ids. When Undo or Redo leads to one, it changes program too.
 * @type {Map<string, string | undefined>}
 */
const opened = new Map();
let opening = false;

/** Gets a "change" event whenever the list of programs may have changed. */
export const programs = new EventTarget();
export const currentID = () => current?.id;
export const currentTitle = () => titleOf({ text: editor.value, name: current?.name });

/** @param {boolean} saved */
function warnUnless(saved) {
  const text = saved ? "" : "Not saved: this browser’s storage is full or turned off. Keep your program with Save or Copy link.";
  if (unsaved.textContent !== text) unsaved.textContent = text; // a screen reader says it once
  return saved;
}

function announce() {
  document.title = [currentTitle(), plainTitle].filter(Boolean).join(" · ");
  programs.dispatchEvent(new Event("change"));
}

/** Takes the editor's text for the stored program that has the same, if there is one. */
function recognise(id = "") {
  const alike = readAll().filter(({ text }) => text === editor.value);
  current = alike.find((program) => program.id === id) ?? alike.at(0);
  writer = newID();
  noteWriter("");
}

/** @param {string} [name] for a new program */
function save(name = "") {
  const stored = current && read(current.id);
  const own = stored?.text === current?.text ? stored : undefined;
  if (!editor.value.trim()) {
    if (own && !own.name && own.text.length <= longestScrap) remove(own.id);
    return recognise();
  }
  if (!own) writer = newID();
  const program = { id: own?.id ?? newID(), name: own?.name ?? name, text: editor.value, edited: Date.now(), writer };
  const saved = warnUnless(write(program));
  if (saved) current = program;
  noteWriter(saved ? writer : "");
}

/**
 * Shows another text in the editor. Undo brings back the one before.
 * @param {string} text
 * @param {{id?: string, name?: string}} [from] the stored program that it is, or the name under which to store it
 */
export function open(text, { id, name } = {}) {
  opened.set(editor.value, current?.id);
  opening = true;
  rewrite(text);
  opening = false;
  recognise(id);
  if (name !== undefined && !current) save(name);
  opened.set(editor.value, current?.id);
  announce();
}

/**
 * Renames a program, or brings a deleted one back.
 * @param {Program} program
 */
export function restore(program) {
  if (warnUnless(write(program)) && program.text === editor.value) current = program;
  announce();
}

/** @param {string} id */
export function discard(id) {
  remove(id);
  if (current?.id === id) recognise();
  warnUnless(hasRoom());
  announce();
}

editor.addEventListener("beforeinput", ({ inputType }) => {
  const replacesAll = editor.selectionEnd - editor.selectionStart === editor.value.length && !inputType.startsWith("history");
  if (replacesAll && current && (current.name || current.text.length > longestScrap)) {
    opened.set(editor.value, current.id);
    current = undefined;
  }
});

editor.addEventListener("input", (event) => {
  if (opening) return;
  const undone = event instanceof InputEvent && event.inputType.startsWith("history") && opened.has(editor.value);
  const id = opened.get(editor.value);
  const changesProgram = undone && !(id && id === current?.id);
  if (changesProgram) recognise(id);
  if (!changesProgram || (id && !current)) save(); // the program that it leads back to may be gone
  announce();
});

addEventListener(
  "storage",
  () => {
    const stored = current && read(current.id);
    if (stored && stored.text !== current?.text) save(); // as a new program, since another tab has taken this one on
    else current = stored;
    announce();
  },
  { signal: left },
);

left.addEventListener("abort", () => noteWriter(""));

/** Shows the text that was typed just before a reload, or else the link's, or else the visitor's latest. */
export function resume() {
  warnUnless(hasRoom());
  const all = readAll();
  const linked = new URLSearchParams(here().replace(/^[^?]*/, "")).has("q");
  const before = writerBeforeReload();
  const own = all.find((program) => program.writer === before);
  const wanted = own ?? (linked ? undefined : all.at(0));
  if (editor.value !== editor.defaultValue) {
    save(); // it was typed before this script ran
  } else {
    if (wanted && wanted.text !== editor.value) {
      opening = true;
      editor.value = wanted.text;
      editor.dispatchEvent(new Event("input"));
      opening = false;
    }
    recognise(wanted?.id);
    if (own) noteWriter((writer = own.writer));
  }
  announce();
}
