import { DataError } from "../base/errors.ts";

/** The columns of a listing are not understood. That holds for all its shards, so it stops the run. */
export class ColumnError extends DataError {}
