import { type Command, Option } from "commander";
import type * as z from "zod";
import { flagName, optionGroups } from "../options/settings.ts";
import type { OptionHelp } from "../options/values.ts";

function defaultNote(schema: z.ZodType): string {
  const value: unknown = schema.safeParse(undefined).data;
  return value === undefined || String(value) === "" ? "" : ` (default: ${value})`;
}

/** A flag for each option. None has a default here, so that a config file's value is not overridden by one. */
export function addJobOptions(command: Command): Command {
  command.option("--config <FILE>", "the same options in YAML; flags win over it");
  for (const [heading, options] of Object.entries(optionGroups)) {
    for (const [key, schema] of Object.entries<z.ZodType>(options)) {
      const { description, value, configOnly } = schema.meta() as unknown as OptionHelp;
      if (configOnly) continue;
      const flags = value ? `${flagName(key)} <${value}>` : flagName(key);
      command.addOption(new Option(flags, description + (value ? defaultNote(schema) : "")).helpGroup(`${heading}:`));
    }
  }
  return command;
}
