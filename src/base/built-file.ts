import { createRequire } from "node:module";

/** The path of a file that the build puts in `dist/`, from source and from a bundle alike. */
export function builtFile(name: string): string {
  return createRequire(import.meta.url).resolve(`#dist/${name}`);
}
