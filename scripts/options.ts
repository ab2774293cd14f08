import { writeFileSync } from "node:fs";
import { optionReference } from "./option-reference.ts";

for (const [path, contents] of Object.entries(optionReference)) writeFileSync(path, contents);
