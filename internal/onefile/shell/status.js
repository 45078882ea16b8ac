// What the shell itself tells the visitor.

/** @param {string} id */
const part = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
const [shell, failure, unsaved, loading, arrival] = ["shell", "failure", "unsaved", "loading", "arrival"].map(part);
const bar = /** @type {HTMLProgressElement} */ (loading.lastElementChild);

/** How many waits have gone on long enough to be shown. */
let waits = 0;

/**
 * Shows that something is loading.
 * @param {number} delay in milliseconds, so that a short wait does not flicker
 * @returns {() => void} to be called when it has loaded
 */
export function showWaiting(delay = 400) {
  let shown = 0;
  const timer = setTimeout(() => {
    waits += shown = 1;
    loading.hidden = false;
  }, delay);
  return () => {
    clearTimeout(timer);
    waits -= shown;
    loading.hidden = waits === 0;
  };
}

/** @param {number} share of the engine that has loaded */
export function showProgress(share) {
  bar.value = share;
}

/** @param {string} text */
export function fail(text) {
  failure.textContent ||= text; // the first failure is the cause of any that follow
  scrollTo(0, 0);
}

/** @param {boolean} lost whether the game's last move could not be stored */
export function showUnsaved(lost) {
  const text = lost ? "Not saved: this browser’s storage is full or turned off. A reload will lose moves." : "";
  if (unsaved.textContent !== text) unsaved.textContent = text; // a screen reader says it once
}

/** Carries the shell's messages over to a new page. */
export function keepShell() {
  failure.textContent = arrival.textContent = "";
  document.body.prepend(shell);
}

/**
 * Tells a screen reader of a new page, once it has had time to find the region that it listens to.
 * @param {string} title
 */
export function announce(title) {
  setTimeout(() => (arrival.textContent = title), 100);
}
