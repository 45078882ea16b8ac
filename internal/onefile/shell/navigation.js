// Stands in for a browser's navigation: addresses follow the #, and each page takes the place of the last one's body.

import { saveFile } from "../../web/static/save.js";
import { announce, fail, keepShell, showWaiting } from "./status.js";

/** @param {{hash: string}} url */
const addressOf = ({ hash }) => (hash.startsWith("#/") ? hash.slice(1) : "/");
const here = () => addressOf(location);

/** The navigation under way. */
let latest = new AbortController();

/**
 * The button last clicked, by Enter too. On iPadOS 15 a submit event may not name it.
 * @type {HTMLButtonElement | null}
 */
let pressed = null;

/** @param {string} html */
function show(html) {
  const page = new DOMParser().parseFromString(html, "text/html");
  document.dispatchEvent(new Event("leave"));
  document.title = page.title;
  document.body = page.body;
  for (const unused of document.querySelectorAll("noscript")) unused.replaceChildren(); // which a parser without scripts filled in
  keepShell();
  scrollTo(0, 0);
  announce(page.title);
  for (const script of page.scripts) pageScripts[script.getAttribute("src") ?? ""]();
}

/**
 * @param {string} address
 * @param {RequestInit} [init] for a form
 */
async function visit(address, init) {
  latest.abort();
  const { signal } = (latest = new AbortController());
  const done = showWaiting();
  try {
    const response = await fetch(address, { ...init, signal });
    if (response.headers.has("Content-Disposition")) {
      saveFile(await response.blob(), response.headers);
      return location.replace(`#${address.replace(/^[^?]*/, "/lab")}`); // only the lab has downloads
    }
    const text = await response.text();
    if (signal.aborted) return;
    if (!response.headers.get("Content-Type")?.startsWith("text/html")) return fail(text);
    if (response.url !== here()) history[init ? "pushState" : "replaceState"](null, "", `#${response.url}`);
    show(text);
  } catch (error) {
    if (!signal.aborted) fail(`fluke has stopped (${error}). Reload the page to go on.`);
  } finally {
    if (!signal.aborted) document.documentElement.classList.remove("loading");
    done();
  }
}

/** @param {SubmitEvent} event */
function submit(event) {
  if (event.defaultPrevented) return;
  event.preventDefault();
  const form = /** @type {HTMLFormElement} */ (event.target);
  const fields = new URLSearchParams(/** @type {any} */ (new FormData(form)));
  if (pressed?.form === form && pressed.name) fields.append(pressed.name, pressed.value);
  const action = form.getAttribute("action") ?? here();
  if (form.method === "post") visit(action, { method: "POST", body: fields });
  else visit(`${action.split("?")[0]}?${fields}`, {});
}

/** @param {MouseEvent} event */
function click(event) {
  const target = /** @type {Element} */ (event.target);
  pressed = target.closest("button");
  // A link to the address that is already shown changes nothing that the browser would report.
  if (!event.defaultPrevented && target.closest("a")?.href === location.href) visit(here());
}

/** Links are real, so that they can be copied or opened in another tab. */
function pointLinksAtFile() {
  for (const link of document.querySelectorAll('a[href^="/"]')) link.setAttribute("href", `#${link.getAttribute("href")}`);
}

export function takeOverNavigation() {
  history.scrollRestoration = "manual";
  new MutationObserver(pointLinksAtFile).observe(document.documentElement, { subtree: true, childList: true, attributeFilter: ["href"] });
  addEventListener("submit", submit);
  addEventListener("click", click);
  // By now the page that is being left may have written its own address again, as the lab does when its editor loses the focus.
  addEventListener("hashchange", ({ newURL }) => visit(addressOf(new URL(newURL))));
  if (here() !== "/") visit(here()); // the file itself is the home page
}
