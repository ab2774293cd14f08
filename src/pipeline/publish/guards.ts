import { sep } from "node:path";
import { DataError, systemCode, UsageError } from "../../base/errors.ts";
import { counted, formatCount } from "../../base/wording.ts";
import { literal } from "../../corpus/sql.ts";
import { realPath } from "../../import/walk.ts";
import { parseAmount } from "../../options/amounts.ts";
import type { Settings } from "../../options/settings.ts";
import type { Summary } from "../../report/summary.ts";
import { kindOf } from "../../storage/files.ts";
import { childPath, isRemote, resolvePath } from "../../storage/paths.ts";
import type { Run } from "../run.ts";
import { COPY_PATTERN } from "../scan/scan-contract.ts";
import type { EarlierOutput } from "./earlier.ts";

/** The run's findings, on the way to a result that cannot be used. */
export class UnusableDataError extends DataError {
  override readonly name = "UnusableDataError";
  readonly summary: Summary;

  constructor(message: string, hint: string, summary: Summary) {
    super(message, hint);
    this.summary = summary;
  }
}

const OTHER_OUT = "Choose an --out of its own, so that the sources stay as they are.";

function kindAt(path: string): ReturnType<typeof kindOf> {
  return kindOf(path).catch((error) => {
    if (systemCode(error) !== "EACCES") throw error;
    throw new DataError(`${path} may not be read.`, "Check the permissions or the credentials.");
  });
}

/** Catches slips before the output folder is made. */
export async function checkPlaces(out: string, sources: readonly string[]): Promise<void> {
  for (const source of sources) {
    if (await kindAt(resolvePath(source))) continue;
    throw new UsageError(`${source} does not exist.`, "Check the path, and that its disk is mounted.");
  }
  if ((await kindAt(out)) === "file") {
    throw new UsageError(`--out ${out} is a file.`, "Name a folder; it need not exist yet.");
  }
  const same = sources.find((source) => realPath(resolvePath(source)) === realPath(out));
  if (same) throw new UsageError(`${same} is both a source and --out.`, OTHER_OUT);
}

/** A source that is an earlier output of this folder would be replaced or removed by the run that reads it. */
export async function checkSourcesAreNotOutputs({ catalogue, settings }: Run, out: string): Promise<void> {
  if (isRemote(out)) await (await import("./remote/remote-output.ts")).loadLedger(catalogue, out);
  const realOut = childPath(realPath(out), "");
  const linked = settings.sources
    .map((source) => resolvePath(source))
    .filter((source) => realPath(source).startsWith(realOut))
    .map((source) => [source, realPath(source).slice(realOut.length)]);
  for (const [prefix = "", inside = ""] of [[childPath(out, ""), ""], [realOut, ""], ...linked]) {
    const [clash] = await catalogue.all<{ name: string }>(`
      SELECT name FROM (
        SELECT name, replace(${literal(inside)} || name[length(${literal(prefix)}) + 1:], ${literal(sep)}, '/') AS path
        FROM (SELECT file AS name FROM imported UNION ALL SELECT audio FROM imported)
        WHERE starts_with(name, ${literal(prefix)}))
      WHERE path IN (SELECT path FROM ${isRemote(out) ? "ledger" : "owned"}) OR regexp_full_match(path, ${literal(COPY_PATTERN)}) LIMIT 1`);
    if (clash) throw new UsageError(`${clash.name} is read as a source, but is an output in ${out}.`, OTHER_OUT);
  }
}

/** Why the result must not be published, with the next step. */
export function objection(
  summary: Summary,
  settings: Settings,
  earlier: EarlierOutput | undefined,
): { message: string; hint: string } | undefined {
  const { read, kept, faults, seconds, details } = summary;
  const commonest = details.filter(({ rejected }) => rejected).sort((left, right) => right.count - left.count)[0];
  const why = commonest ? ` Most often, ${commonest.meaning} (${commonest.code}).` : "";
  const hint = commonest?.hint ?? "Check that the sources are the right ones.";
  if (kept === 0) return { message: `Nothing was kept of the ${counted(read, "utterance")} read.${why}`, hint };
  const limit = settings.maxRejected === undefined ? undefined : parseAmount(settings.maxRejected);
  if (limit && { share: faults / read, utterances: faults, seconds: seconds.faults }[limit.unit] > limit.value) {
    const share = `${formatCount(faults)} of ${counted(read, "utterance")}`;
    return { message: `Faults reject ${share}, which is over --max-rejected ${settings.maxRejected}.${why}`, hint };
  }
  if (!earlier || settings.force || summary.usable >= earlier.summary.usable / 2) return undefined;
  return {
    message: `The earlier run had ${counted(earlier.summary.usable, "usable utterance")}, and this one finds only ${formatCount(summary.usable)}.`,
    hint: "Check that every disk is mounted and every source is named, or give --force to replace the output anyway.",
  };
}
