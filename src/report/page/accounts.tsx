import type { ComponentChildren, VNode } from "preact";
import { counted, formatCount, formatDuration } from "../../base/wording.ts";
import type { Example, Summary } from "../summary.ts";
import { Notes, percentage, Section, Table } from "./layout.tsx";
import { CodeTag, Place } from "./parts.tsx";

interface Props {
  readonly summary: Summary;
}

/** A bar from `start` to `end`, as shares of the width. */
function Span({ start = 0, end, tint }: { start?: number; end: number; tint: string }): VNode {
  return (
    <div class={`span ${tint}`}>
      <div style={{ marginLeft: `min(${100 * start}%, 100% - 2px)`, width: `${100 * (end - start)}%` }} />
    </div>
  );
}

export function Funnel({ summary: { read, kept, seconds, details } }: Props): VNode {
  const row = (name: ComponentChildren, count: number, time: number, sign: string, bar: VNode): ComponentChildren[] => [
    name,
    bar,
    sign + formatCount(count),
    percentage(count, read),
    time > 0 ? sign + formatDuration(time) : <span class="muted">unknown</span>,
  ];
  let left = read;
  const losses = details
    .filter(({ rejected }) => rejected)
    .map(({ code, count, seconds, severity }) => {
      left -= count;
      const bar = <Span start={left / read} end={(left + count) / read} tint={severity} />;
      return row(<CodeTag code={code} />, count, seconds, "−", bar);
    });
  const rows = [
    row(<b>Read</b>, read, seconds.kept + seconds.rejected, "", <Span end={1} tint="" />),
    ...losses,
    row(<b>Kept</b>, kept, seconds.kept, "", <Span end={kept / read} tint="good" />),
  ];
  return (
    <Section title="From read to kept">
      <Table headings={["", "", "#Utterances", "#Share", "#Audio"]} rows={rows} />
    </Section>
  );
}

function Examples({ examples }: { examples: readonly Example[] }): VNode {
  return (
    <ul class="examples">
      {examples.map(({ id, file, line, message }) => (
        <li>
          <Place file={file} line={line} /> <code>{id}</code> <bdi>{message}</bdi>
        </li>
      ))}
    </ul>
  );
}

export function Findings({ summary: { details, corrections, noise } }: Props): VNode {
  return (
    <Section title="Findings">
      {details.length === 0 && <p class="muted">Nothing was found.</p>}
      {details.map(({ code, severity, count, rejected, meaning, hint, examples }) => (
        <details class="finding" open={severity === "fault"}>
          <summary>
            <CodeTag code={code} />
            <span>{meaning}</span>
            <span class="number">
              {formatCount(count)} <span class="muted">{rejected ? "rejected" : "kept"}</span>
            </span>
          </summary>
          <Examples examples={examples} />
          <p>
            <b>Next:</b> {hint}
          </p>
        </details>
      ))}
      {corrections && (
        <>
          <h3>Corrections</h3>
          <p>
            {formatCount(corrections.corrected)} corrected, {formatCount(corrections.accepted)} accepted,{" "}
            {formatCount(corrections.rejected)} rejected, {formatCount(corrections.notApplied)} not applied.
          </p>
          <Examples examples={corrections.examples} />
        </>
      )}
      {noise && (
        <>
          <h3>Noise</h3>
          <p>
            {counted(noise.clips, "clip")}, of which {formatCount(noise.looped)} looped.
          </p>
          <Examples examples={noise.rejected} />
        </>
      )}
    </Section>
  );
}

function overlap(count: number | undefined, seconds = 0): ComponentChildren {
  if (count === undefined) return "";
  if (count === 0) return <span class="tag good">none</span>;
  return <span class="tag warning">{`${formatCount(count)} (${formatDuration(seconds)})`}</span>;
}

export function Splits({ summary }: Props): VNode {
  const rows = Object.entries(summary.splits).map(([name, { sharedWithTraining: shared, ...split }]) => [
    <b>{name}</b>,
    split.role,
    formatCount(split.utterances),
    formatDuration(split.seconds),
    percentage(split.seconds, summary.seconds.kept),
    formatCount(split.speakers),
    split.speakers > 0 && overlap(shared?.speakers, shared?.speakerSeconds),
    overlap(shared?.sentences, shared?.sentenceSeconds),
  ]);
  const leakage = ["#Speakers also in training", "#Sentences also in training"];
  const copies = summary.findings["held-out-copy"];
  const dropped = copies
    ? [`Left out of training: ${counted(copies, "utterance")} with the audio of a held-out one.`]
    : [];
  return (
    <Section title="Splits and leakage">
      <Table headings={["Split", "Role", "#Utterances", "#Audio", "#Share", "#Speakers", ...leakage]} rows={rows} />
      <Notes notes={[...dropped, ...summary.notes]} />
    </Section>
  );
}

export function Trainers({ summary: { targets, kept } }: Props): VNode {
  const rows = targets.flatMap(({ name, drops }) => {
    if (drops.length === 0) return [[<b>{name}</b>, <span class="tag good">drops nothing</span>, "", "", "", ""]];
    return drops.map(({ message, setting, utterances, seconds }, index) => [
      index === 0 && <b>{name}</b>,
      message,
      <code>{setting}</code>,
      formatCount(utterances),
      percentage(utterances, kept),
      formatDuration(seconds),
    ]);
  });
  return (
    <Section title="What trainers will drop">
      <Table
        headings={["Target", "With its default settings", "Setting", "#Utterances", "#Share", "#Audio"]}
        rows={rows}
      />
      <Notes notes={targets.flatMap(({ name, notes }) => notes.map((note) => `${name}: ${note}`))} />
    </Section>
  );
}
