// Acts out a game that is a program: its story comes line by line, and a tap keeps a piece.

import { animate, find, findAll } from "./page.js";
import { beat, play, stage } from "./stage.js";
import { say } from "./voice.js";

/** In milliseconds: the time for one line of a story, and for all of a long one. */
const [perLine, perStory] = [650, 6000];

/** Makes the button say and send what is ticked. Where a rule forbids that, it waits. */
function follow() {
  const take = /** @type {HTMLButtonElement | undefined} */ (findAll("#take").at(0));
  if (!take) return;
  const ticked = findAll(".rack :checked").map((box) => box.getAttribute("value"));
  const list = ticked.join(findAll(".rack .is-word").length > 0 ? ", " : " ");
  /** @type {string[] | null} */
  const legal = JSON.parse(find(".rack").dataset.legal ?? "null");
  take.value = ticked.join(", ") || "[]";
  take.disabled = legal !== null && (list === "" || !legal.includes(list));
  take.textContent = take.disabled && list === "" ? "Tap to pick" : `${take.dataset.verb} ${list || "none"}`;
}

stage.addEventListener("change", ({ target }) => {
  follow();
  /** @type {HTMLElement} */ (target).focus({ preventScroll: true }); // a key may have ticked it, and Enter is to send it
});

/** @param {Element} part */
function tumble(part) {
  for (const piece of part.querySelectorAll(":is(.is-die, .is-card):not(:checked + *)")) animate(piece, { rotate: ["-25deg", "0deg"], scale: [0.6, 1] }, 300);
}

play({
  async act(events, answer, html) {
    const happened = events.filter(({ kind }) => kind === "happened");
    if (answer === "" || happened.length < 2) return;
    const next = document.createElement("template");
    next.innerHTML = html;
    const lines = next.content.querySelectorAll(".beat");
    find(".coached").classList.add("telling");
    find(".beats").replaceChildren();
    for (const [i, { data }] of happened.entries()) {
      find(".beats").append(lines[i]);
      tumble(lines[i]);
      for (const { label, value } of data.names ?? []) {
        const score = findAll(".names .points").find((name) => name.dataset.label === label);
        if (score) find("bdi", score).textContent = value[0].text;
      }
      await beat(Math.min(perLine, perStory / happened.length));
    }
  },

  arrive(events) {
    follow();
    // The button that was last pressed may now be out of play, and a rack's pieces come before its button.
    if (events.length > 0 && findAll(".rack, .turn :disabled").length > 0) findAll(".turn :is([type=checkbox], button):enabled").at(0)?.focus({ preventScroll: true });
    const kinds = events.map(({ kind }) => kind);
    if (kinds.includes("happened")) for (const part of findAll(".rack, .beat:only-child")) tumble(part);
    else if (kinds.includes("hint")) find(".ranking").scrollIntoView({ block: "nearest" });
    if (kinds.includes("note")) scrollTo(0, 0);
    const ending = events.find(({ kind }) => ["won", "lost", "finished"].includes(kind));
    if (ending) say(ending.text);
  },
});
