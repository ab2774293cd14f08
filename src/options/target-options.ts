import type * as z from "zod";

export const targetOptions = {};

export type TargetSettings = z.output<z.ZodObject<typeof targetOptions>>;
