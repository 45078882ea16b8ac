// Fetches the lab's downloads one after another, so that none cuts another short and a failure is told on the page.

import { find, findAll, request, unreachable } from "./page.js";
import { backOff, patience } from "./panel.js";
import { saveFile } from "./save.js";

const trouble = find("#download-trouble");

/** @type {{button: string, address: string}[]} */
const queue = [];

/** Shows which buttons' files are on their way. */
export function markDownloads() {
  for (const link of findAll(".downloads a")) link.classList.toggle("fetching", queue.some(({ button }) => button === link.id));
}

export function forgetFailure() {
  trouble.textContent = "";
}

/** @param {string} address */
async function fetchFile(address) {
  for (;;) {
    // The handlers allow a download two attempts, each of six times a page's time.
    const reply = await request(address, {}, 12 * patience).catch(() => undefined);
    if (reply?.ok) return saveFile(reply.blob, reply.headers);
    if (reply?.status !== 503) return void (trouble.textContent = `The download failed: ${reply?.text ?? unreachable}`);
    await backOff();
  }
}

/**
 * @param {string} button its id
 * @param {string} address
 */
export async function download(button, address) {
  forgetFailure();
  if (queue.some((queued) => queued.address === address) || queue.push({ button, address }) > 1) return markDownloads();
  for (markDownloads(); queue.length > 0; markDownloads()) {
    await fetchFile(queue[0].address);
    queue.shift();
  }
}
