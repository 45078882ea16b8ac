// Keeps the address in step with the options, so that Back and a reload remember them, and the address can be shared.

import { guard } from "./lull.js";
import { find, findAll, replaceAddress } from "./page.js";

const form = /** @type {HTMLFormElement} */ (find(".setup"));

/** @type {Record<string, string>} */
const defaults = JSON.parse(form.dataset.defaults ?? "{}");

function remember() {
  const given = new FormData(form);
  const changed = new URLSearchParams();
  for (const [name, usual] of Object.entries(defaults)) {
    // The name of a seat without a person is hidden, and in a link it would seat one.
    const shown = find(`[name="${name}"]`, form).offsetParent !== null;
    const value = String(given.get(name) ?? "");
    if (shown && value !== usual) changed.set(name, value);
  }
  const query = String(changed);
  replaceAddress(`${form.getAttribute("action")}${query && "?"}${query}`);
}

/** Going to MU has hints only for two players. */
function offerHints() {
  for (const hints of /** @type {HTMLInputElement[]} */ (findAll('[name="hints"][data-seats]'))) {
    hints.disabled = findAll('.sitter :checked:not([value=""])').length !== Number(hints.dataset.seats);
    hints.checked &&= !hints.disabled;
  }
}

form.addEventListener("change", offerHints);
form.addEventListener("change", remember);
form.addEventListener("submit", remember);
offerHints();
findAll(".carry-on + .setup .go").forEach(guard);
if (form.dataset.address) replaceAddress(form.dataset.address);
