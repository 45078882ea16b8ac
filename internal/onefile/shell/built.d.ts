// What the builder puts in scope.

/** For the shell: the site's scripts by their address, and the text of the script that every worker runs. */
declare const pageScripts: Record<string, () => void>;
declare const workerScript: string;

/** For a worker: from Go's wasm_exec.js. */
declare const fs: { writeSync(fd: number, bytes: Uint8Array): number };
declare class Go {
  importObject: { gojs: Record<string, (sp: number) => void> };
  run(instance: WebAssembly.Instance): Promise<void>;
}
