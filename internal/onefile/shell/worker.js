// Runs in a Web Worker: unpacks the engine, or starts it and carries its calls. The other half is engine/bridge.go.

import { connect } from "./channel.js";
import { inflate } from "./inflate.js";

/**
 * @typedef {import("./channel.js").Write} Write
 * @typedef {(json: string | null, error?: string) => void} Finish
 * @typedef {(json: string, write: Write, finish: Finish) => () => void} Start a call, as Go sees it; it returns what cancels it
 */

/** @type {Record<string, import("./channel.js").Handler>} */
const handlers = {
  unpack: ({ pieces, bytes }) => WebAssembly.compile(inflate(pieces, bytes)),

  async start({ module, origin, maxBytes }) {
    Object.assign(globalThis, { host: { origin, export: exportFromGo, call: callFromGo } });
    const go = new Go();
    // Nothing can interrupt Go here to watch its memory, but it calls this whenever that grows.
    const noteGrowth = go.importObject.gojs["runtime.resetMemoryDataView"];
    go.importObject.gojs["runtime.resetMemoryDataView"] = (sp) => {
      noteGrowth(sp);
      if (memory.buffer.byteLength > maxBytes) call("outgrown", null);
    };
    const instance = await WebAssembly.instantiate(/** @type {WebAssembly.Module} */ (module), go.importObject);
    const memory = /** @type {WebAssembly.Memory} */ (instance.exports.mem);
    handlers.size = () => memory.buffer.byteLength;
    // Go exits only on a fatal error, and says which on its way out.
    let lastWords = "";
    const { writeSync } = fs;
    fs.writeSync = (fd, bytes) => {
      lastWords += new TextDecoder().decode(bytes);
      return writeSync(fd, bytes);
    };
    go.run(instance).then(() => call(/out of memory|cannot allocate|stack overflow/.test(lastWords) ? "outgrown" : "crashed", null));
  },
};

const call = connect(self, handlers);

/**
 * @param {string} name
 * @param {Start} start
 */
function exportFromGo(name, start) {
  handlers[name] = (value, write, signal) =>
    new Promise((resolve, reject) => {
      // What Go throws, as when the browser's stack overflows, leaves it broken. Uncaught, it makes the shell end this worker.
      queueMicrotask(() => {
        let running = true;
        const cancel = start(JSON.stringify(value), write, (json, error) => {
          running = false;
          if (json === null) reject(error);
          else resolve(JSON.parse(json));
        });
        signal.addEventListener("abort", () => running && cancel());
      });
    });
}

/**
 * @param {string} name
 * @param {string} json
 * @param {Write} write
 * @param {Finish} finish
 */
function callFromGo(name, json, write, finish) {
  const controller = new AbortController();
  call(name, JSON.parse(json), write, controller.signal)
    .then((result) => JSON.stringify(result ?? null), () => null)
    .then((result) => controller.signal.aborted || finish(result));
  return () => controller.abort();
}
