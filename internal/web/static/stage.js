// Plays any game: sends each answer, lets the game's own script act out the
// events on the old board, then puts the server's new board in its place.

import { lull, noteButtons } from "./lull.js";
import { find, findAll, left, pause } from "./page.js";
import { send } from "./send.js";
import { hush, say } from "./voice.js";

/**
 * @typedef {import("./send.js").GameEvent} GameEvent
 *
 * @typedef {object} Director
 * @property {(events: GameEvent[], answer: string, html: string) => Promise<void>} act on the old board, given the new one; the answer is "" at the opening
 * @property {(events: GameEvent[]) => void} [arrive] on the new board, with no events if nothing happened
 */

export const stage = find("#stage");
const news = find("#news");

/** Whether Escape has been pressed, to skip the rest of what is being acted out. */
let hurried = false;

/**
 * Answers that were typed and entered while a reply was on its way.
 * @type {string[]}
 */
const typedAhead = [];

/**
 * Waits for so long, and until any words have been said.
 * @param {number} milliseconds
 * @param {string | number} [words]
 */
export async function beat(milliseconds, words) {
  if (!hurried) await Promise.all([pause(milliseconds), words === undefined || say(words)]);
}

const busy = () => stage.getAttribute("aria-busy") === "true";

/**
 * Takes no answer while work is under way.
 * @param {() => Promise<void>} work
 */
async function whileBusy(work) {
  hurried = false;
  stage.setAttribute("aria-busy", "true");
  try {
    await work();
  } finally {
    stage.setAttribute("aria-busy", "false");
  }
}

/**
 * Shows a new board. A lasting form stays in place, with its focus, its keyboard and whatever is being typed into it.
 * @param {string} html
 */
function replaceBoard(html) {
  const board = document.createElement("div");
  board.innerHTML = html;
  const [form, twin] = [stage, board].map((root) => root.querySelector("[data-lasting]"));
  if (form?.parentElement && twin?.parentElement) {
    const parts = [...twin.parentElement.children];
    for (const old of [...form.parentElement.children]) if (old !== form) old.remove();
    form.before(...parts.slice(0, parts.indexOf(twin)));
    form.after(...parts.slice(parts.indexOf(twin) + 1));
    find("[name=move]", form).replaceWith(find("[name=move]", twin));
  } else {
    stage.replaceChildren(...board.childNodes);
  }
  lull();
}

const typingField = () => /** @type {HTMLInputElement | undefined} */ (findAll("#stage [data-focus]").at(0));

/** On a touch screen, giving a field the focus would cover the board with a keyboard. */
const fieldToFocus = () => (matchMedia("(pointer: fine)").matches ? typingField() : undefined);

/**
 * Keeps a keyboard player's place on a new board. At the end, that is the result, on which one more Enter does nothing.
 * @param {Element | null} old what had the focus on the old board
 */
function refocus(old) {
  const twin = findAll("#stage :is(button, input)").find((control) =>
    old?.id ? control.id === old.id : control.matches("button") && control.getAttribute("value") === old?.getAttribute("value"),
  );
  const places = [...findAll("#stage [data-result]"), twin, fieldToFocus(), ...findAll("#stage button")];
  places.find((place) => place?.offsetParent)?.focus({ preventScroll: true });
}

/**
 * @param {Director} director
 * @param {HTMLFormElement} form
 * @param {string} answer
 */
async function move(director, form, answer) {
  const body = new URLSearchParams();
  for (const input of form.querySelectorAll("input")) if (input.name) body.set(input.name, input.value);
  body.set("answer", answer);
  const focused = document.activeElement;
  noteButtons();

  /** @type {import("./send.js").Reply | undefined} */
  let reply;
  await whileBusy(async () => {
    reply = await send(body);
    if (!reply) return;
    if (reply.moved) await director.act(reply.events, answer, reply.html);
    replaceBoard(reply.html);
    news.textContent = reply.refusal ?? reply.events.map((event) => event.text).join("\n");
  });

  const field = typingField();
  if (reply) {
    director.arrive?.(reply.events);
    if (document.activeElement === document.body) refocus(focused);
  } else if (field?.form === form) {
    field.value ||= answer; // to be sent again
  }
  if (!reply || !field) typedAhead.length = 0;
  const next = typedAhead.shift();
  if (field?.form && next !== undefined) move(director, field.form, next);
}

/**
 * @param {Director} director
 * @param {HTMLFormElement} form
 * @param {HTMLButtonElement} button
 */
function submit(director, form, button) {
  const field = typingField();
  let answer = button.value;
  if (field?.form === form) {
    if (!form.reportValidity()) return;
    [answer, field.value] = [field.value, ""];
    if (busy()) typedAhead.push(answer);
  }
  if (!busy()) move(director, form, answer);
}

/** @param {KeyboardEvent} event */
function press(event) {
  if (event.key === "Escape") {
    hurried = true;
    hush();
  }
  if (event.repeat && event.key === "Enter") event.preventDefault();
  if (event.repeat || event.ctrlKey || event.metaKey || event.altKey || event.target === typingField()) return;
  const key = event.key.toLowerCase();
  findAll("#stage [data-keys]").find((button) => button.offsetParent && button.dataset.keys?.split(" ").includes(key))?.click();
}

/** @param {Director} director */
export async function play(director) {
  document.addEventListener("keydown", press, { signal: left });
  // Enter in a field clicks its form's button too. A submit event would not do: on iPadOS 15 it may not name the button.
  stage.addEventListener("click", (event) => {
    const button = /** @type {Element} */ (event.target).closest("button");
    if (event.defaultPrevented || !button?.form) return;
    event.preventDefault();
    submit(director, button.form, button);
  });
  stage.addEventListener("submit", (event) => event.preventDefault());
  fieldToFocus()?.focus({ preventScroll: true });

  /** @type {GameEvent[]} */
  const opening = JSON.parse(stage.dataset.opening ?? "[]");
  const html = stage.innerHTML;
  await whileBusy(async () => {
    if (opening.length > 0) await director.act(opening, "", html);
    replaceBoard(html);
  });
  director.arrive?.(opening);
}
