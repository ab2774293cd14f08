import type { CodeTable } from "./code-info.ts";

export const qualityCodes = {} as const satisfies CodeTable;
