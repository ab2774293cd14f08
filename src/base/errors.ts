import type { Code } from "../codes/index.ts";

/** One row or recording cannot be used. It becomes a counted rejection, and the run goes on. */
export class Rejection extends Error {
  override readonly name = "Rejection";
  readonly code: Code;

  constructor(code: Code, message: string) {
    super(message);
    this.code = code;
  }
}

/** The run cannot go on. The message names the place, and `hint` the next step. */
export abstract class SpeechprepError extends Error {
  abstract readonly exitStatus: number;
  readonly hint: string;

  constructor(message: string, hint: string) {
    super(message);
    this.hint = hint;
  }
}

/** The data gives no usable result. */
export class DataError extends SpeechprepError {
  override readonly name: string = "DataError";
  readonly exitStatus = 1;
}

/** A server fails. That says nothing of the data, so it never becomes a rejection. */
export class StorageError extends SpeechprepError {
  override readonly name = "StorageError";
  readonly exitStatus = 1;
}

/** The options are wrong, or do not fit the data. */
export class UsageError extends SpeechprepError {
  override readonly name = "UsageError";
  readonly exitStatus = 2;
}

/** The `code` of an operating-system error, such as `ENOENT`. */
export function systemCode(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | undefined)?.code;
}

/** For `catch`: a path that cannot be read gives `value`, but a server that fails must not pass for an absent file. */
export function otherwise<Value>(value: Value): (error: unknown) => Value {
  return (error) => {
    if (error instanceof StorageError) throw error;
    return value;
  };
}
