import { FINDING_COLUMNS } from "../corpus/tables.ts";
import { type ImportedSource, importSources } from "../import/import-sources.ts";
import { addLikelyMatches } from "../import/likely-matches.ts";
import { parseAmount } from "../options/amounts.ts";
import { assessQuality } from "../quality/assess.ts";
import { MEASURE_COLUMNS } from "../quality/measures.ts";
import type { CorrectionSummary, SplitUnit } from "../report/summary.ts";
import { resolvePath } from "../storage/paths.ts";
import { cleanTexts, type TextChange } from "../text/clean-corpus.ts";
import { splitChannels } from "./corpus/channels.ts";
import { createAnnotationTables, type ExtraColumn, findExtraColumns } from "./corpus/columns.ts";
import { Corrections } from "./corpus/corrections.ts";
import { checkNoiseFolder, prepareNoise } from "./corpus/noise.ts";
import { probeRecordings } from "./corpus/probe.ts";
import { addSpeedVariants } from "./corpus/speed.ts";
import { createUtterances } from "./corpus/utterances.ts";
import { settleRates } from "./export/rates.ts";
import { checkCopiesArePossible } from "./export/target-view.ts";
import { type LabelStages, openLabelStages } from "./labels/stages.ts";
import type { EarlierOutput } from "./publish/earlier.ts";
import { checkSourcesAreNotOutputs } from "./publish/guards.ts";
import type { Run } from "./run.ts";
import { scanAudio } from "./scan/scan.ts";
import { applyScan, remarkOnConversion } from "./scan/scan-results.ts";
import { findDuplicates, settleDuplicates } from "./select/duplicates.ts";
import { applyDurationLimits, DURATION, rejectImpossibleAudio, remarkOnLengths } from "./select/lengths.ts";
import { drawSubset } from "./select/subset.ts";
import { prepareCondition } from "./select/where.ts";
import { assignSplits, markPooledSplits } from "./split/split.ts";

/** What the stages learn that is not in the catalogue's tables. */
export interface BuiltCorpus {
  readonly sources: ImportedSource[];
  readonly textChanges: TextChange[];
  readonly extras: ExtraColumn[];
  readonly splitUnit: SplitUnit | undefined;
  readonly corrections: CorrectionSummary | undefined;
}

async function readUtterances(
  run: Run,
  labels: LabelStages,
  corrections?: Corrections,
): Promise<Pick<BuiltCorpus, "sources" | "textChanges">> {
  const { catalogue, settings, workspace, signal } = run;
  const onProgress = (done: number): void => run.onProgress({ stage: "Reading sources", unit: "rows", done });
  onProgress(0);
  const exclude = [settings.out, settings.noise, settings.hypotheses].flatMap((path) =>
    path ? resolvePath(path) : [],
  );
  const sources = await importSources(catalogue, settings.sources, settings, { exclude, signal, onProgress });
  if (workspace.address !== undefined) await checkSourcesAreNotOutputs(run, workspace.address);
  await corrections?.labelAudio();
  await probeRecordings(run, "imported");
  await run.afterHeaders?.();
  if (settings.channels === "split") await splitChannels(catalogue);
  await labels.makeUtterances();
  run.onProgress({ stage: "Cleaning text", unit: "steps", done: 0 });
  await corrections?.correctTexts();
  const textChanges = await cleanTexts(catalogue, settings);
  await createUtterances(run, "imported", "utterances");
  await corrections?.rejectUtterances();
  await addLikelyMatches(catalogue, "utterances");
  return { sources, textChanges };
}

async function applyLengthRules(run: Run, when: "before-scan" | "after-scan"): Promise<void> {
  await rejectImpossibleAudio(run, "utterances");
  await applyDurationLimits(run, when);
}

async function decode(run: Run): Promise<void> {
  await scanAudio(run, "utterances");
  await applyScan(run, "utterances");
  await applyLengthRules(run, "after-scan");
}

async function measure({ catalogue }: Run): Promise<void> {
  const measures = Object.keys(MEASURE_COLUMNS).map((name) => `s.${name}`);
  await catalogue.run(`CREATE VIEW measured AS
    SELECT seq, text, language, ${DURATION} AS duration, sample_rate, ${measures}
    FROM utterances u LEFT JOIN scans s USING (seq) WHERE u.code IS NULL`);
  await assessQuality(catalogue, "measured");
}

/** Whatever can be left out before the audio is decoded is left out then. */
async function selectAndDecode(run: Run, extras: readonly ExtraColumn[], labels: LabelStages): Promise<void> {
  const { settings, targets } = run;
  const condition = settings.where === undefined ? undefined : await prepareCondition(run, settings.where, extras);
  const filter = async (): Promise<void> => {
    await condition?.apply();
    const amount = settings.subset === undefined ? undefined : parseAmount(settings.subset);
    if (amount) await drawSubset(run, amount);
  };
  const late = condition?.needsScan === true;
  await applyLengthRules(run, "before-scan");
  if (!late) await filter();
  await settleRates(run);
  for (const needs of targets) await checkCopiesArePossible(run, needs, "utterances");
  if (!settings.headersOnly) {
    await run.catalogue.run(`CREATE TABLE common_rate AS
      SELECT if(min(sample_rate) = max(sample_rate), min(sample_rate), NULL) FROM utterances WHERE code IS NULL`);
    await decode(run);
    await measure(run);
  }
  await labels.check();
  if (late) await filter();
  await remarkOnLengths(run);
  await remarkOnConversion(run);
}

/** Runs every stage up to the export. Leaves the tables `utterances`, `findings`, `scans`, `splits` and `noise`. */
export async function buildCorpus(run: Run, earlier: EarlierOutput | undefined): Promise<BuiltCorpus> {
  const { catalogue, settings, targets } = run;
  if (settings.noise !== undefined) await checkNoiseFolder(settings.noise);
  // A mistake in the file should not wait for hours of decoding to show.
  if (settings.vocab)
    await (await import("../text/vocabulary/given-vocabulary.ts")).readGivenVocabulary(settings.vocab);
  await catalogue.createTable("findings", FINDING_COLUMNS);
  await createAnnotationTables(catalogue);
  const corrections = await Corrections.open(run);
  const labels = await openLabelStages(run);
  const read = await readUtterances(run, labels, corrections);
  const extras = await findExtraColumns(catalogue);
  await selectAndDecode(run, extras, labels);
  run.onProgress({ stage: "Making splits", unit: "steps", done: 0 });
  await findDuplicates(catalogue, !settings.headersOnly);
  const splitUnit = await assignSplits(run, earlier);
  await settleDuplicates(catalogue);
  if (settings.speed) {
    await addSpeedVariants(run);
    await applyLengthRules(run, "after-scan");
    await decode(run);
  }
  await markPooledSplits(run);
  if (settings.noise !== undefined) {
    await prepareNoise(run, settings.noise);
    for (const needs of targets) await checkCopiesArePossible(run, needs, "noise");
  }
  return { ...read, extras, splitUnit, corrections: await corrections?.finish() };
}
