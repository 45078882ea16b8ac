// The lab's editor: a plain text area, typed over a copy of its text that has the line numbers, colours and marks.

import { find, request } from "./page.js";

/** @typedef {{start: number, end: number, kind: string}} Span counted in UTF-16 */

/** @type {HTMLTextAreaElement} */
export const editor = find("#program");
const copy = find("#marks");
const sheet = find(".sheet");

const indent = "  ";
/** Browsers take minutes to wrap a line of thousands of colours. */
const longestColouredLine = 1000;
/** Browsers take seconds to type more lines than this, so Undo is given up. */
const mostTypedLines = 300;
/** No program is longer, in any characters. */
export const longestProgram = 64 << 10;

/** The text that the colours are of. */
let coloured = editor.defaultValue;
/** @type {Span[]} */
let colours = JSON.parse(copy.dataset.colours ?? "[]");
/** @type {Span | undefined} */
let marked;

/**
 * Returns how many items two lists or texts share at their start, and then at their end.
 * @param {ArrayLike<string>} a
 * @param {ArrayLike<string>} b
 */
function sharedEnds(a, b) {
  const most = Math.min(a.length, b.length);
  let [head, tail] = [0, 0];
  while (head < most && a[head] === b[head]) head++;
  while (head + tail < most && a[a.length - 1 - tail] === b[b.length - 1 - tail]) tail++;
  return [head, tail];
}

/** Returns the class of each unit of the text. Until fresh colours come, the old ones stay on what has not changed. */
function classes() {
  const text = editor.value;
  const old = new Array(coloured.length).fill("");
  for (const { start, end, kind } of colours) old.fill(kind, start, end);
  const [head, tail] = sharedEnds(coloured, text);
  const typed = new Array(text.length - head - tail).fill(head > 0 && old[head - 1] === "comment" ? "comment" : "");
  /** @type {string[]} */
  const all = old.slice(0, head).concat(typed, old.slice(old.length - tail), "");
  for (let i = marked?.start ?? 0; marked && i < Math.min(marked.end, all.length); i++) all[i] += ` mark ${marked.kind}`;
  return all;
}

/** Each line as it is painted: its runs of one class, as JSON. */
let painted = /** @type {string[]} */ ([]);

/** @param {string} line */
function drawLine(line) {
  const node = document.createElement("div");
  for (const [className, textContent] of JSON.parse(line)) node.append(Object.assign(document.createElement("span"), { className, textContent }));
  return node;
}

function paint() {
  const all = classes();
  let at = 0;
  const lines = editor.value.split("\n").map((line) => {
    const runs = [];
    if (line.length > longestColouredLine) for (let i = at; i < at + line.length; i++) all[i] = all[i].replace(/^\w+/, "");
    for (let i = 0, from = 0; i < line.length; i++) {
      if (i + 1 === line.length || all[at + i + 1] !== all[at + i]) runs.push([all[at + i], line.slice(from, (from = i + 1))]);
    }
    at += line.length + 1;
    if (marked?.start === at - 1) runs.push([all[at - 1], " "]); // what is missing at the end of a line
    return JSON.stringify(runs);
  });
  const [head, tail] = sharedEnds(painted, lines);
  for (const stale of [...copy.children].slice(head, painted.length - tail)) stale.remove();
  const fresh = document.createDocumentFragment();
  for (const line of lines.slice(head, lines.length - tail)) fresh.append(drawLine(line));
  copy.insertBefore(fresh, copy.children[head] ?? null);
  painted = lines;
  sheet.style.setProperty("--digits", String(Math.max(2, String(lines.length).length)));
}

let colouring = false;

/** Asks the real scanner, one request at a time. */
async function recolour() {
  if (colouring) return;
  colouring = true;
  try {
    for (let text; (text = editor.value) !== coloured && text.length <= longestProgram; paint()) {
      colours = JSON.parse((await request(`/lab/colours?${new URLSearchParams({ q: text })}`, {}, 5000)).text);
      coloured = text;
    }
  } catch {
    // The text is readable without colours, and the next key asks again.
  }
  colouring = false;
}

/** @param {Span} [cause] of a fault */
export function mark(cause) {
  marked = cause && { ...cause, end: Math.max(cause.end, cause.start + 1) };
  paint();
}

/** @param {Span} cause */
export function goTo(cause) {
  mark(cause);
  editor.focus({ preventScroll: true });
  editor.setSelectionRange(cause.start, cause.end);
  copy.querySelector(".mark")?.scrollIntoView({ block: "center" });
}

/**
 * Replaces part of the text as typing would, so that it can be undone.
 * @param {number} start
 * @param {number} end
 * @param {string} text
 */
function type(start, end, text) {
  editor.setSelectionRange(start, end);
  document.execCommand(text ? "insertText" : "delete", false, text);
}

/** @param {string} program to stand in place of the editor's */
export function rewrite(program) {
  let [head, tail] = sharedEnds(editor.value, program);
  // A character of two units is replaced whole.
  if (/[\uD800-\uDBFF]/.test(program[head - 1])) head--;
  if (/[\uDC00-\uDFFF]/.test(program[program.length - tail])) tail--;
  editor.focus({ preventScroll: true });
  const typed = program.slice(head, program.length - tail);
  if (typed.split("\n").length > mostTypedLines) {
    editor.value = program;
    editor.dispatchEvent(new Event("input"));
  } else if (program !== editor.value) {
    type(head, editor.value.length - tail, typed);
  }
}

/**
 * Enter keeps a line's indentation, and adds to it after an opening brace. A closing brace takes that back.
 * @param {InputEvent} event
 */
function keepIndentation(event) {
  const { value, selectionStart: start, selectionEnd: end } = editor;
  const line = value.slice(0, start).split("\n").at(-1) ?? "";
  const margin = line.slice(0, line.length - line.trimStart().length);
  if (event.inputType === "insertLineBreak") {
    const opens = /^[^#]*\{\s*$/.test(line);
    const next = `\n${margin}${opens ? indent : ""}`;
    if (next === "\n") return;
    event.preventDefault();
    type(start, end, opens && value[end] === "}" ? `${next}\n${margin}` : next);
    editor.setSelectionRange(start + next.length, start + next.length);
    copy.children[editor.value.slice(0, start).split("\n").length].scrollIntoView({ block: "nearest" });
  } else if (event.inputType === "insertText" && event.data === "}" && line === margin && line.endsWith(indent)) {
    event.preventDefault();
    type(start - indent.length, end, "}");
  }
}

function refresh() {
  mark();
  recolour();
}

editor.addEventListener("beforeinput", keepIndentation);
editor.addEventListener("input", refresh);
editor.addEventListener("scroll", () => editor.scrollTo(0, 0)); // it would slip over its copy, which has since grown
copy.replaceChildren();
refresh();
