import type { Change } from "../contract.ts";
import { playFrom, skip, togglePlay } from "./player.tsx";
import type { Store } from "./store.ts";

export interface Command {
  /** Values of `KeyboardEvent.key`. */
  readonly keys: readonly string[];
  /** The key as it is shown, with what it does. A command without them is the other half of the one before. */
  readonly shown?: readonly [key: string, title: string];
  /** Holding the key down repeats it. */
  readonly repeats?: true;
  run(store: Store): void;
}

function decideAndAdvance(store: Store, change: Omit<Change, "seq">, done: string): void {
  if (!store.row) return;
  store.decide(store.row, change, done);
  store.select(store.index + 1);
}

function takeHypothesis(store: Store): void {
  const text = store.row?.hypothesis;
  if (text) decideAndAdvance(store, { text }, "Took what was heard for");
  else
    store.say(
      "There is no hypothesis for this utterance; prepare makes them with --verify-labels or --hypotheses.",
      true,
    );
}

function focus(id: string): void {
  const field = document.getElementById(id);
  field?.focus();
  if (field instanceof HTMLTextAreaElement) field.setSelectionRange(field.value.length, field.value.length);
  if (field instanceof HTMLInputElement) field.select();
}

function move(keys: string[], rows: number, shown?: Command["shown"]): Command {
  return { keys, shown, repeats: true, run: (store) => store.select(store.index + rows) };
}

export const COMMANDS: readonly Command[] = [
  move(["j", "ArrowDown"], 1, ["j k", "move"]),
  move(["k", "ArrowUp"], -1),
  move(["PageDown"], 15),
  move(["PageUp"], -15),
  move(["Home"], Number.NEGATIVE_INFINITY),
  { keys: [" "], shown: ["space", "play"], run: togglePlay },
  { keys: ["r"], shown: ["r", "replay"], run: () => playFrom(0) },
  { keys: ["ArrowLeft"], shown: ["← →", "seek"], repeats: true, run: () => skip(-2) },
  { keys: ["ArrowRight"], repeats: true, run: () => skip(2) },
  { keys: ["e", "Enter"], shown: ["e", "edit"], run: () => focus("label") },
  { keys: ["h"], shown: ["h", "take hypothesis"], run: takeHypothesis },
  { keys: ["a"], shown: ["a", "accept"], run: (store) => decideAndAdvance(store, { verdict: "accept" }, "Accepted") },
  { keys: ["x"], shown: ["x", "reject"], run: (store) => decideAndAdvance(store, { verdict: "reject" }, "Rejected") },
  {
    keys: ["c"],
    shown: ["c", "clear"],
    run: (store) => store.row && store.decide(store.row, { text: null, verdict: null }, "Cleared the decision on"),
  },
  { keys: ["u"], shown: ["u", "undo"], run: (store) => store.undo() },
  { keys: ["/"], shown: ["/", "search"], run: () => focus("search") },
  { keys: ["f"], shown: ["f", "filters"], run: () => focus("status") },
];

/** In a field, keys are the field's own, but for those that leave it. */
export function handleKey(store: Store, event: KeyboardEvent): void {
  if (event.isComposing || event.ctrlKey || event.metaKey || event.altKey || event.defaultPrevented) return;
  const target = event.target as HTMLElement;
  if (target.matches("input, select, textarea")) {
    if (event.key !== "Escape" && event.key !== "Enter") return;
    event.preventDefault();
    target.blur();
    return;
  }
  if (target.matches("button") && (event.key === " " || event.key === "Enter")) return;
  // With a Cyrillic or Greek layout, a key counts by its place.
  const key = /^\P{ASCII}$/u.test(event.key) ? event.code.replace("Key", "").toLowerCase() : event.key;
  const command = COMMANDS.find(({ keys }) => keys.includes(key.length === 1 ? key.toLowerCase() : key));
  if (!command) return;
  event.preventDefault();
  if (command.repeats || !event.repeat) command.run(store);
}
