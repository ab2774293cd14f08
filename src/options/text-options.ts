import type * as z from "zod";

export const textOptions = {};

export type TextSettings = z.output<z.ZodObject<typeof textOptions>>;
