import type { CodeTable } from "./code-info.ts";

export const sourceCodes = {} as const satisfies CodeTable;
