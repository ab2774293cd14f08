import type { CodeTable } from "./code-info.ts";

export const selectionCodes = {} as const satisfies CodeTable;
