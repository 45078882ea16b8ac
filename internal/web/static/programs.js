// The list of a visitor's programs, and the buttons that start, open, save and share one.

import { editor, longestProgram } from "./editor.js";
import { find, left, shareable } from "./page.js";
import { saveAs } from "./save.js";
import { read, readAll, titleOf } from "./stored.js";
import { currentID, currentTitle, discard, open, programs, restore } from "./work.js";

/** @typedef {import("./stored.js").Program} Program */

/** @type {HTMLDetailsElement} */
const drawer = find("#mine");
const list = find("#programs");
const status = find("#file-status");
/** @type {HTMLInputElement} */
const picker = find("#picker");
/** @type {HTMLInputElement} */
const link = find("#link-text");

/**
 * Deleted programs keep their rows for as long as this page lasts, so that a slip can be undone and a second tap deletes no other.
 * @type {Map<string, Program>}
 */
const deleted = new Map();

/**
 * Opens a text, and on a touch screen leaves room to see its answer.
 * @type {typeof open}
 */
export function show(text, from) {
  open(text, from);
  if (!matchMedia("(pointer: fine)").matches) editor.blur();
  editor.setSelectionRange(0, 0);
  find(".sheet").scrollTo(0, 0);
  if (matchMedia("not all and (min-width: 60rem)").matches) for (const part of find(".help").children) part.removeAttribute("open");
  scrollTo(0, 0);
}

/**
 * @param {Program} program
 * @param {HTMLElement} row
 */
function rename(program, row) {
  const field = Object.assign(document.createElement("input"), { type: "text", value: titleOf(program), maxLength: 60 });
  field.setAttribute("aria-label", "Name");
  find(".title", row).replaceWith(field);
  field.focus();
  field.select();
  /** @param {string} name */
  const finish = (name) => {
    field.onblur = null;
    const stored = read(program.id);
    if (stored && name !== titleOf(program)) restore({ ...stored, name });
    drawRow(read(program.id) ?? program, row);
  };
  field.onblur = () => finish(field.value.trim());
  field.onkeydown = (event) => {
    if (event.key !== "Enter" && event.key !== "Escape") return;
    event.preventDefault();
    finish(event.key === "Enter" ? field.value.trim() : titleOf(program));
    find(".title", row).focus();
  };
}

/**
 * Fills in a row. Its buttons stay the same elements, so that one that is being pressed is not lost.
 * @param {Program} program
 * @param {HTMLElement} row
 */
function drawRow(program, row) {
  const [title, gone] = [titleOf(program), deleted.has(program.id)];
  const field = row.querySelector("input");
  if (field?.onblur) return;
  field?.replaceWith(find(".title", newRow()));
  row.dataset.id = program.id;
  row.classList.toggle("deleted", gone);
  row.setAttribute("aria-current", String(program.id === currentID()));
  find("bdi", row).textContent = title;
  find("small", row).textContent = gone ? "Deleted" : new Date(program.edited).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  find(".title", row).toggleAttribute("disabled", gone);
  find(".title", row).onclick = () => show(program.text, program);
  find(".rename", row).setAttribute("aria-label", `Rename ${title}`);
  find(".rename", row).onclick = () => rename(program, row);
  find(".delete", row).setAttribute("aria-label", `${gone ? "Bring back" : "Delete"} ${title}`);
  find(".delete", row).onclick = () => {
    if (deleted.delete(program.id)) return restore(program);
    deleted.set(program.id, program);
    discard(program.id);
  };
}

const newRow = () => /** @type {HTMLElement} */ (find("li", /** @type {HTMLTemplateElement} */ (find("#program-row")).content).cloneNode(true));

function drawList() {
  if (!drawer.open) return;
  const all = [...readAll().filter(({ id }) => !deleted.has(id)), ...deleted.values()].sort((a, b) => b.edited - a.edited);
  while (list.children.length > all.length) list.lastElementChild?.remove();
  while (list.children.length < all.length) list.append(newRow());
  all.forEach((program, i) => drawRow(program, /** @type {HTMLElement} */ (list.children[i])));
}

/**
 * @param {string} text
 * @param {string} [className]
 */
function tell(text, className = "aside") {
  Object.assign(status, { textContent: text, className });
  link.hidden = true;
}

/** @param {string} title */
const fileName = (title) => title.replace(/[^\p{L}\p{M}\p{N}'’,+=()-]+/gu, " ").trim() || "program";

/**
 * Reads a file as editors save it, with or without a byte-order mark.
 * @param {File} file
 */
async function textOf(file) {
  const tooLong = new Error("it is longer than a program may be, which is 64 KiB");
  if (file.size > 4 * longestProgram) throw tooLong;
  const bytes = new Uint8Array(await file.arrayBuffer());
  const encoding = { "255,254": "utf-16le", "254,255": "utf-16be" }[bytes.slice(0, 2).join()] ?? "utf-8";
  const text = new TextDecoder(encoding).decode(bytes).replace(/\r\n?/g, "\n");
  if (text.includes("\0") || text.includes("\uFFFD")) throw new Error("it is not plain text in UTF-8");
  if (text.length > longestProgram) throw tooLong;
  if (!text.trim()) throw new Error("it is empty");
  return text;
}

/** @param {File | undefined} file */
async function openFile(file) {
  if (!file) return;
  try {
    const [text, name] = [await textOf(file), file.name.replace(/(\.fluke)?(\.txt)?$/i, "")];
    if (!left.aborted) show(text, { name: /^\s*#/.test(text) || name === fileName(titleOf({ text })) ? "" : name });
  } catch (error) {
    tell(`${file.name} cannot be opened: ${/** @type {Error} */ (error).message}.`, "problem");
  }
  picker.value = ""; // or the same file could not be picked again
}

/**
 * The clipboard's own interface is missing on a classroom's plain HTTP.
 * @param {string} address
 */
export function copyLink(address) {
  const url = new URL(shareable(address));
  const local = !url.protocol.startsWith("http") || /^(localhost|127\.[\d.]+|\[::1\])$/.test(url.hostname);
  Object.assign(link, { value: url.href, hidden: false }).focus();
  link.select();
  const copied = document.execCommand("copy");
  tell(`${copied ? "The link is copied." : "Copy this link."}${local ? " It works only on this device." : ""}`);
  link.hidden = copied;
  if (copied) find("#copy-link").focus();
}

programs.addEventListener("change", drawList);
drawer.addEventListener("toggle", drawList);
editor.addEventListener("input", () => tell(""));
find("#new").addEventListener("click", () => open(""));
find("#open").addEventListener("click", () => picker.click());
picker.addEventListener("change", () => openFile(picker.files?.[0]));
// As any kind of text, some browsers would add .txt to its name.
find("#save").addEventListener("click", () => saveAs(new Blob([editor.value], { type: "application/octet-stream" }), `${fileName(currentTitle())}.fluke`));
