import type { CodeTable } from "./code-info.ts";

export const targetCodes = {} as const satisfies CodeTable;
