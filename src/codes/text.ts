import type { CodeTable } from "./code-info.ts";

export const textCodes = {} as const satisfies CodeTable;
