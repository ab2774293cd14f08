import type { CodeTable } from "./code-info.ts";

export const labelCodes = {} as const satisfies CodeTable;
