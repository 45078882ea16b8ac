// Starts the engine in Web Workers: one for the pages, and one for each lab task under way or program being played.

import { connect } from "./channel.js";
import { latest, load, save } from "./storage.js";

/** @typedef {import("./channel.js").Call} Call */

/** A lab worker is ended once it holds so much. WebAssembly gives no memory back, so this is more than a server's limit. */
const labBytes = 256 << 20;
/** One that holds more than this after a task is replaced. */
const restingBytes = 96 << 20;
/** How many milliseconds a cancelled task has to finish, which is cheaper than starting another worker. */
const grace = 100;

/** The failure of a worker that ran out of memory, or of the little stack that browsers give it. */
const outgrown = new Error("there is not enough memory");

/** @type {string | undefined} */
let scriptURL;

/**
 * @param {Record<string, import("./channel.js").Handler>} handlers
 * @returns {{call: Call, end: (why?: Error) => void}} once the worker has ended, its calls fail
 */
function startWorker(handlers) {
  scriptURL ??= URL.createObjectURL(new Blob([workerScript], { type: "text/javascript" }));
  const worker = new Worker(scriptURL);
  /** @type {Error | undefined} */
  let failure;
  /** @type {Set<(why: Error) => void>} */
  const waiting = new Set();
  const end = (why = new Error("the worker has ended")) => {
    worker.terminate();
    failure ??= why;
    for (const reject of waiting) reject(failure);
  };
  worker.onerror = ({ message }) => end(/call stack|stack overflow|too much recursion|out of memory/i.test(message) ? outgrown : new Error(message));
  const send = connect(worker, { ...handlers, outgrown: () => end(outgrown), crashed: () => end() });
  /** @type {Call} */
  const call = (...parts) =>
    new Promise((resolve, reject) => {
      if (failure) return reject(failure);
      waiting.add(reject);
      send(...parts).then(resolve, reject).finally(() => waiting.delete(reject));
    });
  return { call, end };
}

/**
 * Returns what performs the lab's tasks. It keeps one worker ready, and ends any whose task is cancelled.
 * @param {WebAssembly.Module} module
 * A resident is a worker that stays, under a number, until it is dismissed.
 * @returns {Record<"perform" | "dismiss", import("./channel.js").Handler>}
 */
function newLab(module) {
  async function hire() {
    const worker = startWorker({});
    try {
      await worker.call("start", { module, origin: "", maxBytes: labBytes });
    } catch (error) {
      worker.end();
      throw error;
    }
    return worker;
  }
  /** @type {ReturnType<typeof hire> | undefined} */
  let spare;

  /**
   * Makes a worker the spare, if it soon comes out of its task small and sound.
   * @param {ReturnType<typeof hire>} hired
   */
  function release(hired) {
    if (spare) return hired.then((worker) => worker.end(), () => {});
    spare = hired.then(async (worker) => {
      const late = new Promise((done) => setTimeout(done, grace, Infinity));
      if ((await Promise.race([worker.call("size", null), late]).catch(() => Infinity)) <= restingBytes) return worker;
      worker.end();
      return hire();
    });
    spare.catch(() => {}); // the next task hires another
  }

  /** @type {Map<number, ReturnType<typeof hire>>} */
  const residents = new Map();

  return {
    async perform([task, resident], write, signal) {
      const hired = residents.get(resident) ?? spare?.catch(hire) ?? hire();
      if (!residents.has(resident)) spare = undefined;
      if (resident) residents.set(resident, hired);
      try {
        return await (await hired).call("perform", task, write, signal);
      } catch (error) {
        if (error === outgrown) return { outgrown: true };
        throw error;
      } finally {
        if (!resident) release(hired);
      }
    },

    dismiss(resident) {
      residents.get(resident)?.then((worker) => worker.end(), () => {});
    },
  };
}

/**
 * @param {{pieces: string[], bytes: number}} packed
 * @param {(share: number) => void} progress
 * @returns {Promise<Call>} what calls the engine that serves the pages
 */
export async function startEngine(packed, progress) {
  const pages = startWorker({ latest, load, save, perform: (...parts) => lab.perform(...parts), dismiss: (...parts) => lab.dismiss(...parts) });
  const module = await pages.call("unpack", packed);
  const lab = newLab(module);
  progress(0.7);
  await pages.call("start", { module, origin: `${location.href.split("#")[0]}#`, maxBytes: Infinity });
  return pages.call;
}
