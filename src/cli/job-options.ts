import { type Command, Option } from "commander";
import type * as z from "zod";
import { flagName, optionGroups } from "../options/settings.ts";
import type { OptionHelp } from "../options/values.ts";

function defaultNote(schema: z.ZodType): string {
  const value: unknown = schema.safeParse(undefined).data;
  return value === undefined || String(value) === "" ? "" : ` (default: ${value})`;
}

/** None has a default here, so that a config file's value is not overridden by one. */
function flagsFor(options: z.ZodRawShape, nameOf: (key: string) => string): Option[] {
  return Object.entries(options as Record<string, z.ZodType>).flatMap(([key, schema]) => {
    const { description, value, configOnly } = schema.meta() as unknown as OptionHelp;
    const flags = value ? `${nameOf(key)} <${value}>` : nameOf(key);
    return configOnly ? [] : new Option(flags, description + (value ? defaultNote(schema) : ""));
  });
}

export function addJobOptions(command: Command): Command {
  command.option("--config <FILE>", "the same options in YAML; flags win over it");
  for (const [heading, options] of Object.entries(optionGroups)) {
    for (const flag of flagsFor(options, flagName)) command.addOption(flag.helpGroup(`${heading}:`));
  }
  return command;
}

/** A script's flags keep their underscores. */
export function addScriptOptions(command: Command, options: z.ZodRawShape): Command {
  for (const flag of flagsFor(options, (key) => `--${key}`)) command.addOption(flag);
  return command;
}
