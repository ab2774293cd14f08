export type WorkKind = "probe" | "scan" | "pack" | "count" | "cut" | "listen" | "compare";

/** A piece of work as plain data, so that a thread, a resumed run or a cluster task can carry it out. */
export interface WorkUnit {
  readonly kind: WorkKind;
  readonly settings: unknown;
  /** Its items are the JSON lines in this range of a file. */
  readonly itemsPath: string;
  readonly offset: number;
  readonly bytes: number;
  /** Its share of the work, for progress. */
  readonly cost: number;
  /** It is finished once `NAME.jsonl` is in this folder. Its other files are `NAME.*` too. */
  readonly folder: string;
  readonly name: string;
}

/** Carries out a unit, and returns its result rows. It never opens the catalogue. */
export type UnitHandler<Settings, Item> = (settings: Settings, items: Item[], unit: WorkUnit) => Promise<object[]>;

export interface Executor {
  /** How many units can run at once. */
  readonly parallelism: number;
  /** Resolves when every unit is finished. */
  run(units: readonly WorkUnit[], onFinished: (unit: WorkUnit) => void): Promise<void>;
  close(): Promise<void>;
}
