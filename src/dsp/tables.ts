const float = new Float32Array(1);

const floatAsInteger = new Uint32Array(float.buffer);

/** For tables that mix addresses and floats. */
export function floatBits(value: number): number {
  float[0] = value;
  return floatAsInteger[0] as number;
}

/** `length` values, made from their indices. */
export function tabulate<Value>(length: number, value: (index: number) => Value): Value[] {
  const values: Value[] = [];
  for (let index = 0; index < length; index++) values.push(value(index));
  return values;
}
