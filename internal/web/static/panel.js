// A part of the lab's page that the handlers fill in.

import { inFile, left, pause, request, unreachable } from "./page.js";

/** How long a question may take before its reply counts as lost: a little more than the handlers allow it. */
export const patience = inFile ? 100_000 : 15_000;

/** Not every press reports its end. */
const longestPress = 1000;

/** Waits before asking again, for a time that differs from the next visitor's. */
export const backOff = () => pause(2000 * (1 + Math.random()));

export class Panel {
  /**
   * @param {HTMLElement} element
   * @param {() => void} onShown
   */
  constructor(element, onShown) {
    this.element = element;
    this.onShown = onShown;
    this.work = new AbortController();
    this.turn = 0;

    // A press whose target is replaced before it ends makes no click, so replies wait for it.
    this.pressed = false;
    element.addEventListener("pointerdown", () => (this.pressed = true));
    for (const end of ["pointerup", "pointercancel", "contextmenu"]) {
      document.addEventListener(end, () => setTimeout(() => (this.pressed = false), 50), { signal: left });
    }
  }

  /** Ends the work on all that has been asked. */
  cancel() {
    this.work.abort();
    this.work = new AbortController();
    this.turn++;
  }

  /**
   * Shows what an address holds, asking again while that may help. Earlier requests are left to run, as they may share its work.
   * @param {string} address
   * @param {number} delay in milliseconds before asking
   * @param {number} [faultDelay] before a fault is shown, since a program that is being typed is usually wrong
   */
  async load(address, delay, faultDelay = 0) {
    const [turn, calm] = [++this.turn, pause(faultDelay)];
    this.element.setAttribute("aria-busy", "true");
    for (await pause(delay); turn === this.turn; await backOff()) {
      const fresh = await this.fetch(address);
      if (fresh.querySelector(".fault")) await calm;
      for (let waited = 0; this.pressed && waited < longestPress; waited += 20) await pause(20);
      if (turn !== this.turn) return;
      const passing = fresh.querySelector(".busy");
      this.show(fresh);
      if (!passing) return;
    }
  }

  /** @param {string} address */
  async fetch(address) {
    try {
      const template = document.createElement("template");
      const { headers, text } = await request(address, { signal: this.work.signal }, patience);
      if (!headers.get("Content-Type")?.startsWith("text/html")) return problem(text);
      template.innerHTML = text;
      return template.content;
    } catch (error) {
      const late = error instanceof DOMException && error.name === "AbortError";
      return problem(`${late ? "No reply has come." : unreachable} Trying again…`, "busy");
    }
  }

  /** @param {Node} fresh */
  show(fresh) {
    const focused = this.element.contains(document.activeElement) ? document.activeElement?.id : "";
    this.element.replaceChildren(fresh);
    this.element.setAttribute("aria-busy", "false");
    if (focused) document.getElementById(focused)?.focus();
    this.onShown();
  }
}

/**
 * @param {string} text
 * @param {string} [kind] "busy" if it may pass
 */
export function problem(text, kind = "") {
  const fragment = document.createDocumentFragment();
  fragment.append(Object.assign(document.createElement("p"), { className: `problem ${kind}`, textContent: text }));
  return fragment;
}
