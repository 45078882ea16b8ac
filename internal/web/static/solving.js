// Waits for a game to be solved, and then goes on to it.

import { find, here, pause, request, unreachable } from "./page.js";

async function wait() {
  const progress = find("#progress");
  for (;;) {
    const reply = await request(here(), { headers: { Accept: "text/plain" } }, 10_000).catch(() => undefined);
    if (reply && reply.status !== 202) return find("#onward").click();
    progress.textContent = reply?.text ?? unreachable;
    await pause(reply ? 100 : 2000);
  }
}

wait();
