// Answers as one types. Every click is read against what is asked now, not against the answer that happens to be shown.

import { download, forgetFailure, markDownloads } from "./downloads.js";
import { editor, goTo, longestProgram, mark, rewrite } from "./editor.js";
import { animate, find, findAll, inFile, left, pause, replaceAddress, shareable } from "./page.js";
import { Panel, problem } from "./panel.js";
import { copyLink, show } from "./programs.js";
import { takeTips } from "./tip.js";
import { resume } from "./work.js";

const lab = find(".lab");
const answer = new Panel(find("#answer"), answered);
const trial = new Panel(find("#trial"), rolled);

/** Each question costs a server a process, so it waits longer for the next key. */
const typingPause = inFile ? 30 : 200;
const faultPause = 300;

/** The parameters of the link, besides the program. */
const defaults = { chart: "exactly", seed: "1", roll: "", values: "" };
const asked = { chart: lab.dataset.chart ?? "", seed: lab.dataset.seed ?? "", roll: lab.dataset.roll ?? "", values: lab.dataset.values ?? "" };

function query() {
  const params = new URLSearchParams({ q: editor.value });
  for (const name of /** @type {const} */ (["chart", "seed", "roll", "values"])) if (asked[name] !== defaults[name]) params.set(name, asked[name]);
  return params;
}

const address = () => `/lab?${query()}`;
let addressDue = false;

/** Browsers limit how often the address may change, so it follows the keys a few times a second. */
async function keepAddress(delay = 0) {
  if (addressDue && delay) return;
  addressDue = true;
  await pause(delay);
  addressDue = false;
  replaceAddress(address());
}

/** @param {number} delay */
function ask(delay) {
  forgetFailure();
  if (editor.value.length > longestProgram) return answer.show(problem("This program is too long: the limit is 64 KiB."));
  answer.load(`/lab/answer?${query()}`, delay, delay && faultPause);
  keepAddress(delay && 350);
}

/** @param {HTMLElement} place a fault's button */
const causeOf = (place) => ({ start: Number(place.dataset.start), end: Number(place.dataset.end), kind: "error" });

/** Scrolls each long excerpt to its carets, and hides a fault of the trial that the answer already shows. */
function tidyFaults() {
  const faults = ":is(.fault, .problem)";
  const told = findAll(`#answer ${faults}`).map((fault) => fault.textContent);
  for (const fault of findAll(`#trial ${faults}`)) fault.hidden = told.includes(fault.textContent);
  for (const carets of findAll(".fault pre b")) {
    const excerpt = /** @type {HTMLElement} */ (carets.parentElement);
    const line = carets.textContent ?? "";
    const start = (carets.offsetWidth * line.indexOf("^")) / line.length;
    if (carets.offsetWidth > 0.9 * excerpt.clientWidth) excerpt.scrollLeft = start - excerpt.clientWidth / 3;
  }
}

function answered() {
  const shown = answer.element;
  const wrong = shown.querySelector(".fault, .problem");
  const told = wrong ? [wrong] : findAll("#answer .notes");
  editor.setAttribute("aria-invalid", String(wrong?.matches(".fault") ?? false));
  find("#news").textContent = told.flatMap((part) => (part.matches("p") ? [part] : [...part.querySelectorAll("p")])).map((p) => p.textContent).join(" ");
  mark(findAll("#answer .place").map(causeOf)[0]);
  tidyFaults();
  markDownloads();
  takeTips();
}

/** The dice land one after another, in under two seconds however many they are. */
function rolled() {
  tidyFaults();
  if (trial.element.querySelector("[hidden]")) animate(answer.element, { translate: ["0 0", "-6px 0", "6px 0", "0 0"] }, 300);
  const steps = findAll("#trial :is(.rolled-die, .value)").slice(0, 200);
  steps.forEach((step, i) => {
    const wait = i * Math.min(140, 1500 / steps.length);
    const offset = [0, wait / (wait + 250), 1];
    animate(step, { opacity: [0, 0, 1], rotate: step.matches(".value") ? [] : ["-90deg", "-90deg", "0deg"], offset }, wait + 250);
  });
}

/** @param {number} delay */
function typed(delay) {
  Object.assign(asked, { seed: defaults.seed, roll: defaults.roll });
  answer.cancel();
  trial.cancel();
  trial.show(new DocumentFragment());
  ask(delay);
}

function rollOne() {
  trial.cancel();
  trial.load(`/lab/trial?${query()}`, 0);
  keepAddress();
}

/** @param {HTMLAnchorElement} link */
function follow(link) {
  const [, path, search] = link.getAttribute("href")?.match(/^#?([^?]*)(.*)/) ?? [];
  const params = new URLSearchParams(search);
  if (link.closest(".examples")) {
    Object.assign(asked, defaults);
    show(params.get("q") ?? "");
    typed(0);
  } else if (link.matches(".fix")) {
    rewrite(params.get("q") ?? "");
  } else if (link.matches("[download]")) {
    download(link.id, `${path}?${query()}${params.has("bom") ? "&bom=1" : ""}`);
  } else if (link.id === "play-it") {
    replaceAddress(address());
    location.assign(shareable(`/play?${new URLSearchParams({ q: editor.value })}`));
  } else if (link.id === "values") {
    asked.values = params.get("values") ?? "";
    ask(0);
  } else if (link.id === "reroll") {
    asked.seed = String(BigInt.asUintN(64, BigInt(asked.seed) + 1n));
    answer.cancel();
    ask(0);
  } else {
    asked.chart = link.id;
    for (const mode of findAll(".modes a")) mode.setAttribute("aria-current", String(mode === link));
    ask(0);
  }
}

lab.addEventListener("click", (event) => {
  const control = /** @type {Element} */ (event.target).closest(":is(#answer, #trial, .examples) :is(a, .place)");
  if (!(control instanceof HTMLElement) || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  if (control instanceof HTMLAnchorElement) follow(control);
  else goTo(causeOf(control));
});
find(".editor").addEventListener("submit", (event) => {
  event.preventDefault();
  asked.roll = String(1 + Math.floor(Math.random() * 999_999));
  rollOne();
});
find("#copy-link").addEventListener("click", () => copyLink(address()));
editor.addEventListener("change", () => keepAddress());
editor.addEventListener("input", () => typed(typingPause));
document.addEventListener("keydown", ({ key }) => key === "F8" && findAll(".place").at(0)?.click(), { signal: left });

// The kinds of help take turns in one place. On a narrow screen that is above the answer, so all start closed.
const help = /** @type {HTMLDetailsElement[]} */ (findAll(".help details"));
help[0].open = matchMedia("(min-width: 60rem)").matches;
for (const part of help) {
  part.addEventListener("toggle", () => {
    for (const other of help) if (part.open && other !== part) other.open = false;
  });
}

lab.classList.add("awake");
resume();
if (editor.value !== editor.defaultValue) {
  typed(0); // it is not the text that the page came with
} else if ("pending" in lab.dataset) {
  ask(0);
  if (asked.roll) rollOne();
} else if (answer.element.querySelector(".busy")) {
  ask(typingPause);
} else {
  answered();
}
