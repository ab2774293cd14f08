import { readFileSync } from "node:fs";
import { builtFile } from "../base/built-file.ts";

let loaded: WebAssembly.Exports | undefined;

/** This thread's kernels. Each caller names the exports that it uses in `Exports`. */
export function kernels<Exports>(): Exports {
  loaded ??= new WebAssembly.Instance(new WebAssembly.Module(readFileSync(builtFile("kernels.wasm")))).exports;
  return loaded as Exports;
}
