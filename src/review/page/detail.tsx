import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { codes } from "../../codes/index.ts";
import { formatMeasure, MEASURE_NAMES, SHOWN_MEASURES } from "../../report/measure-list.ts";
import { CodeTag, Difference, Place } from "../../report/page/parts.tsx";
import type { ListedRow, StoredRow } from "../contract.ts";
import { DecisionTags } from "./list.tsx";
import { Player, playFrom } from "./player.tsx";
import { labelOf, type Store } from "./store.ts";

/** Leaving the field saves it, so that typed text is never lost; only Escape discards it. */
function Editor({ store, row }: { store: Store; row: ListedRow }): VNode {
  const field = useRef<HTMLTextAreaElement>(null);
  /** The row that is being typed for, which stays the same if the list is read again meanwhile. */
  const edited = useRef<ListedRow | null>(null);
  const text = row.correction ?? row.rawText ?? "";
  const show = (): void => {
    if (field.current && !edited.current) field.current.value = text;
  };
  useLayoutEffect(show, [row]);
  const save = (): void => {
    // Turning to another window is not the end of the edit.
    if (!edited.current || document.activeElement === field.current) return;
    store.decide(edited.current, { text: field.current?.value.trim() }, "Corrected");
    edited.current = null;
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.isComposing) return;
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) playFrom(0);
    if (event.key !== "Escape") return;
    edited.current = null;
    show();
  };
  const onInput = (): void => {
    edited.current ??= row;
  };
  return (
    <div class="editor">
      <textarea
        id="label"
        ref={field}
        aria-label="Label"
        dir="auto"
        spellcheck={false}
        {...{ onInput, onKeyDown }}
        onBlur={save}
      />
      <small class="muted">
        <kbd>enter</kbd> saves <kbd>esc</kbd> discards <kbd>ctrl enter</kbd> plays
      </small>
    </div>
  );
}

function Measures({ stored }: { stored: StoredRow }): VNode {
  return (
    <div class="measures">
      {MEASURE_NAMES.map((name) => {
        const value = stored[name];
        if (typeof value !== "number") return null;
        return (
          <div>
            <small class="muted">{SHOWN_MEASURES[name].title}</small>
            {formatMeasure(name, value)}
          </div>
        );
      })}
    </div>
  );
}

export function Detail({ store, row }: { store: Store; row: ListedRow }): VNode {
  const { stored } = store;
  const label = labelOf(row);
  const lines: [ComponentChildren, ComponentChildren][] = [
    ["Heard", row.hypothesis !== null && <Difference label={label} hypothesis={row.hypothesis} />],
    ["Source's text", row.correction !== null && <bdi>{row.rawText || <i>none</i>}</bdi>],
    ["After cleaning", label !== (row.correction ?? row.rawText) && <bdi>{label}</bdi>],
    ["Not applied", row.stale],
    ["Speed", row.origin !== row.seq && "A decision on this version applies to its original."],
    ...(row.code ? [row.code] : row.findings).map((code): [VNode, VNode] => [
      <CodeTag code={code} />,
      <>
        {stored?.message ?? codes[code]?.meaning} {row.code && <div class="muted">{codes[code]?.hint}</div>}
      </>,
    ]),
  ];
  return (
    <aside>
      <div class="about">
        <h2>{row.id}</h2>
        <DecisionTags row={row} />
        <span class="number muted">
          {[row.speaker && `speaker ${row.speaker}`, row.code ? "left out" : row.split].filter(Boolean).join(" · ")}
        </span>
      </div>
      <Player wav={store.audio} />
      <Editor store={store} row={row} />
      <dl>{lines.map(([term, value]) => value && [<dt class="muted">{term}</dt>, <dd>{value}</dd>])}</dl>
      {stored && <Measures stored={stored} />}
      {stored && <Place file={stored.source_file} line={stored.source_line} />}
    </aside>
  );
}
