import { SpeechprepError } from "../base/errors.ts";
import { openFile } from "../storage/files.ts";
import { describeFailure, type Failure } from "./work/failure.ts";
import type { UnitHandler, WorkKind, WorkUnit } from "./work/unit.ts";
import { RESULT_SUFFIX, writeUnitFile } from "./work/unit-files.ts";

const handlers: Record<WorkKind, () => Promise<UnitHandler<never, never>>> = {
  probe: async () => (await import("./workers/probe-unit.ts")).probeUnit,
  clean: async () => (await import("./workers/clean-unit.ts")).cleanUnit,
  scan: async () => (await import("./workers/scan-unit.ts")).scanUnit,
  pack: async () => (await import("./workers/pack-unit.ts")).packUnit,
  count: async () => (await import("./labels/cut-unit.ts")).countUnit,
  cut: async () => (await import("./labels/cut-unit.ts")).cutUnit,
  listen: async () => (await import("./labels/listen-unit.ts")).listenUnit,
  compare: async () => (await import("./labels/compare-unit.ts")).compareUnit,
};

async function readItems(unit: WorkUnit): Promise<unknown[]> {
  const source = await openFile(unit.itemsPath);
  try {
    const bytes = Buffer.allocUnsafe(unit.bytes);
    await source.read(bytes, unit.offset);
    return JSON.parse(`[${bytes.toString("utf8", 0, unit.bytes - 1).replaceAll("\n", ",")}]`);
  } finally {
    source.close();
  }
}

/** Returns the seconds that the unit took. A thrown error would lose its next step on the way to the main thread. */
export default async function runUnit(unit: WorkUnit): Promise<number | Failure> {
  try {
    const handler = await handlers[unit.kind]();
    const start = performance.now();
    const rows = await handler(unit.settings as never, (await readItems(unit)) as never[], unit);
    writeUnitFile(unit, RESULT_SUFFIX, rows);
    return (performance.now() - start) / 1000;
  } catch (error) {
    if (error instanceof SpeechprepError) return describeFailure(error);
    throw error;
  }
}
