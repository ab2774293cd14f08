import type { VNode } from "preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { formatMeasure, MEASURE_NAMES, type MeasureName } from "../../report/measure-list.ts";
import { CodeTag, Difference } from "../../report/page/parts.tsx";
import type { ListedRow } from "../contract.ts";
import { labelOf, type Store } from "./store.ts";

const SHOWN_CHARACTERS = 600;

export function DecisionTags({ row: { correction, verdict, stale } }: { row: ListedRow }): VNode {
  return (
    <>
      {correction !== null && <span class="tag solid note">corrected</span>}
      {verdict && <span class={`tag solid ${verdict === "accept" ? "good" : "fault"}`}>{verdict}ed</span>}
      {stale && <span class="tag solid warning">not applied</span>}
    </>
  );
}

function Cells({ row, measure }: { row: ListedRow; measure: MeasureName }): VNode {
  const label = labelOf(row).slice(0, SHOWN_CHARACTERS);
  const value = measure === "duration" ? row.duration : row.value;
  const hypothesis = row.correction === null ? row.hypothesis?.slice(0, SHOWN_CHARACTERS) : undefined;
  return (
    <>
      <div class="about">
        <code class="muted">{row.id}</code>
        <DecisionTags row={row} />
        {(row.code ? [row.code] : row.findings).map((code) => (
          <CodeTag code={code} />
        ))}
        <span class="number muted">{value !== null && formatMeasure(measure, value)}</span>
      </div>
      <div class={`label ${row.verdict === "reject" || row.code ? "muted" : ""}`}>
        {hypothesis === undefined ? (
          <bdi>{label || <i>no text</i>}</bdi>
        ) : (
          <Difference label={label} hypothesis={hypothesis} />
        )}
      </div>
    </>
  );
}

function Row(props: { store: Store; row: ListedRow; index: number; selected: boolean; measure: MeasureName }): VNode {
  const { store, row, index, selected, measure } = props;
  const element = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    if (selected) element.current?.scrollIntoView({ block: "nearest" });
  }, [selected, row.seq]);
  const cells = useMemo(() => <Cells row={row} measure={measure} />, [row]);
  return (
    // biome-ignore lint/a11y/useKeyWithClickEvents: the whole page takes the keys that move the selection
    <div ref={element} role="option" tabIndex={-1} aria-selected={selected} onClick={() => store.select(index)}>
      {cells}
    </div>
  );
}

export function List({ store }: { store: Store }): VNode {
  const { rows, more } = store.page;
  const measure = MEASURE_NAMES.find((name) => name === store.filter.sort) ?? "duration";
  const loadNearEnd = ({ currentTarget }: Event): void => {
    const { scrollTop, scrollHeight, clientHeight } = currentTarget as HTMLElement;
    if (more && store.busy === 0 && scrollTop + 2 * clientHeight > scrollHeight) store.loadMore();
  };
  return (
    <div class="list" role="listbox" aria-label="Utterances" aria-busy={store.busy > 0} onScroll={loadNearEnd}>
      {rows.map((row, index) => (
        <Row key={row.seq} store={store} row={row} index={index} selected={index === store.index} measure={measure} />
      ))}
      {rows.length === 0 && store.busy === 0 && <p class="muted">No utterance fits these filters.</p>}
    </div>
  );
}
