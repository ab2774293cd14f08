import type * as z from "zod";

export const sourceOptions = {};

export type SourceSettings = z.output<z.ZodObject<typeof sourceOptions>>;
