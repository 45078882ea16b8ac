// Keeps a control that has just appeared from taking a tap or a key that was meant for the one before it.
//
// New controls sleep for a moment. Those that would wipe the board, such as "Play again" or a link, sleep for longer,
// and for as long as a finger goes on drumming. No wait outlasts every child, so the controls that end a game are
// also put clear of where its last buttons were.

import { find, findAll, left, pause } from "./page.js";

/** In milliseconds: longer than a slow double tap, and than the gap between a child's taps. */
const [afterMove, afterGame] = [650, 1200];
/** In pixels: how far a drumming finger strays from its last tap, and from the edge of a button. */
const [reach, overshoot] = [60, 20];

/** Controls that wake together. */
class Sleepers {
  /** @type {HTMLElement[]} */
  controls = [];
  wakeAt = 0;

  /** @param {EventTarget | null} target */
  has(target) {
    return this.controls.some((control) => control.contains(/** @type {Node} */ (target)));
  }

  /**
   * @param {HTMLElement[]} controls
   * @param {number} milliseconds
   */
  async sleep(controls, milliseconds) {
    [this.controls, this.wakeAt] = [controls, performance.now() + milliseconds];
    for (const control of controls) control.setAttribute("aria-disabled", "true");
    while (this.controls === controls && performance.now() < this.wakeAt) await pause(this.wakeAt - performance.now());
    if (this.controls === controls) for (const control of controls) control.removeAttribute("aria-disabled");
  }
}
const [moves, exits] = [new Sleepers(), new Sleepers()];

/**
 * The latest taps that were not made at the exits on purpose.
 * @type {PointerEvent[]}
 */
let taps = [];
let pressedAt = 0;

/**
 * Where on the screen the buttons were, at the last move of the game.
 * @type {DOMRect[]}
 */
let played = [];

/** @param {{left: number, right: number, top: number, bottom: number}} box */
const wherePlayed = (box) =>
  played.some(
    (old) => box.left < old.right + overshoot && box.right > old.left - overshoot && box.top < old.bottom + overshoot && box.bottom > old.top - overshoot,
  );

/** @param {Element} part */
const boxesOf = (part) => [...part.querySelectorAll("button, a")].map((control) => control.getBoundingClientRect());

/** Notes where the player's fingers are, as a move is made. */
export function noteButtons() {
  if (findAll("#stage .again").length === 0) played = findAll("#stage button").map((button) => button.getBoundingClientRect());
}

/**
 * Moves a part of the page down, if any of its controls lies where the game was played.
 * @param {HTMLElement} part
 */
function pushClear(part) {
  part.style.paddingTop = "";
  if (!boxesOf(part).some(wherePlayed)) return;
  part.style.paddingTop = `${Math.max(...played.map((old) => old.bottom)) + overshoot + 2 - part.getBoundingClientRect().top}px`;
}

/** Puts the controls that end a game below where it was played, or above the board if they would be off the screen there. */
function placeEnding() {
  const ending = findAll("#stage .again").at(0);
  if (!ending) return;
  const fits = () => !boxesOf(ending).some(wherePlayed) && boxesOf(ending)[0].bottom <= innerHeight;
  const putBelow = () => {
    find("#stage").append(ending);
    pushClear(ending);
  };
  putBelow();
  if (fits()) return;
  ending.style.paddingTop = "";
  find("#stage").prepend(ending);
  if (boxesOf(ending)[0].top < 0) scrollTo(0, 0);
  if (!fits()) putBelow();
}

/** Guards the controls of a new board, and the link below it, which may have moved. */
export function lull() {
  const ended = findAll("#stage .again").length > 0;
  const controls = findAll("#stage :is(button, a), .foot a").filter((control) => !control.closest("[data-lasting]"));
  const leaves = (/** @type {Element} */ control) => ended || control.matches("a");
  placeEnding();
  pushClear(find(".foot"));
  moves.sleep(controls.filter((control) => !leaves(control)), afterMove);
  exits.sleep(controls.filter(leaves), afterGame);
}

/**
 * Guards a control that would wipe a game, on a page that a drumming finger may have opened.
 * @param {HTMLElement} control
 */
export function guard(control) {
  played = [control.getBoundingClientRect()];
  exits.sleep([control], afterGame);
}

/** @param {PointerEvent} tap */
function noteTap(tap) {
  const { clientX: x, clientY: y, timeStamp } = tap;
  pressedAt = timeStamp;
  if (timeStamp < exits.wakeAt) {
    const drums = wherePlayed({ left: x, right: x, top: y, bottom: y }) || taps.some((old) => Math.hypot(x - old.clientX, y - old.clientY) < reach);
    if (drums) exits.wakeAt = timeStamp + afterGame;
    else if (exits.has(tap.target)) return;
  }
  taps = [...taps.filter((old) => timeStamp - old.timeStamp < 2 * afterGame), tap];
}

/**
 * It goes by when the finger came down, since it may stay there, and a slow tablet may get to the click much later.
 * @param {MouseEvent} click which a key makes too, with no detail
 */
function refuseEarly(click) {
  const began = click.detail > 0 && click.timeStamp - pressedAt < 2 * afterGame ? pressedAt : click.timeStamp;
  if ([moves, exits].some((sleepers) => began < sleepers.wakeAt && sleepers.has(click.target))) click.preventDefault();
}

let width = innerWidth;

/** A phone that is turned has a new layout. One that only hides its toolbar has not. */
function turn() {
  if (width === innerWidth) return;
  [width, played] = [innerWidth, []];
  placeEnding();
}

document.addEventListener("pointerdown", noteTap, { capture: true, signal: left });
document.addEventListener("click", refuseEarly, { capture: true, signal: left });
addEventListener("resize", turn, { signal: left });
