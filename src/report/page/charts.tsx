import { BarController, BarElement, CategoryScale, Chart, type ChartOptions, LinearScale, Tooltip } from "chart.js";
import type { VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { sumOf } from "../../base/lists.ts";
import { counted, formatDuration } from "../../base/wording.ts";
import { inShownUnit, SHOWN_MEASURES } from "../measure-list.ts";
import type { Histogram, Speakers } from "../survey.ts";
import { onThemeChange, themeColour } from "./parts.tsx";

Chart.register(BarController, BarElement, CategoryScale, LinearScale, Tooltip);

const MOST_BARS = 45;

interface BarsProps {
  readonly title: string;
  readonly bars: readonly { x: number | string; y: number; heading: string; detail: string }[];
  readonly xAxis: NonNullable<ChartOptions<"bar">["scales"]>[string];
  readonly yTitle: string;
}

function Bars({ title, bars, xAxis, yTitle }: BarsProps): VNode {
  const canvas = useRef<HTMLCanvasElement>(null);
  useEffect(() => {
    let chart: { destroy(): void } | undefined;
    const draw = (): void => {
      chart?.destroy();
      Chart.defaults.color = themeColour("muted");
      Chart.defaults.font.family = getComputedStyle(document.body).fontFamily;
      const look = { backgroundColor: themeColour("accent"), barPercentage: 0.88, categoryPercentage: 1 };
      chart = new Chart(canvas.current as HTMLCanvasElement, {
        type: "bar",
        data: { datasets: [{ data: [...bars], ...look, borderRadius: 2, maxBarThickness: 48 }] },
        options: {
          animation: false,
          maintainAspectRatio: false,
          interaction: { mode: "index", intersect: false },
          scales: {
            x: { ...xAxis, grid: { display: false, offset: false }, border: { color: themeColour("line") } },
            y: {
              title: { display: true, text: yTitle },
              ticks: { maxTicksLimit: 5, precision: yTitle === "utterances" ? 0 : undefined },
              grid: { color: themeColour("line") },
              border: { display: false },
            },
          },
          plugins: {
            tooltip: {
              displayColors: false,
              callbacks: {
                title: ([item]) => bars[item?.dataIndex ?? 0]?.heading,
                label: ({ dataIndex }) => bars[dataIndex]?.detail,
              },
            },
          },
        },
      });
    };
    draw();
    return onThemeChange(draw);
  }, []);
  return (
    <div class="chart">
      <canvas ref={canvas} role="img" aria-label={title} />
    </div>
  );
}

export function HistogramChart({ histogram: { measure, binWidth, bins, range } }: { histogram: Histogram }): VNode {
  const { title, unit } = SHOWN_MEASURES[measure];
  const [first, last] = [bins[0]?.key ?? 0, bins.at(-1)?.key ?? 0];
  const joined = [1, 2, 5, 10].find((count) => (last - first) / count < MOST_BARS) ?? 20;
  const edge = (bar: number): number => Number(inShownUnit(measure, bar * joined * binWidth).toPrecision(10));
  const [low, high] = [Math.floor(first / joined), Math.floor(last / joined)];
  const bars = Array.from({ length: high - low + 1 }, (_, index) => {
    const bar = low + index;
    const own = bins.filter(({ key }) => Math.floor(key / joined) === bar);
    const y = sumOf(own, ({ value }) => value);
    let heading = `${edge(bar)} to ${edge(bar + 1)} ${unit}`;
    if (own.some(({ key }) => key === range[1])) heading = `${edge(bar)} ${unit} or more`;
    if (own.some(({ key }) => key === range[0] && key < 0)) heading = `under ${edge(bar + 1)} ${unit}`;
    return { x: edge(bar + 0.5), y, heading, detail: counted(y, "utterance") };
  });
  const spare = Math.max(0, Math.ceil((12 - bars.length) / 2));
  const xAxis = {
    type: "linear",
    offset: false,
    min: edge(low >= 0 ? Math.max(0, low - spare) : low - spare),
    max: edge(high + 1 + spare),
    title: { display: true, text: unit },
    ticks: { maxTicksLimit: 9, maxRotation: 0, includeBounds: false },
  } as const;
  return (
    <figure>
      <h3>{title}</h3>
      <Bars title={`Histogram: ${title}`} bars={bars} xAxis={xAxis} yTitle="utterances" />
    </figure>
  );
}

export function SpeakerChart({ largest }: { largest: NonNullable<Speakers["largest"]> }): VNode {
  const [unit, size] = (largest[0]?.seconds ?? 0) > 7200 ? ["hours", 3600] : ["minutes", 60];
  const bars = largest.map(({ name, utterances, seconds }, index) => ({
    x: String(index),
    y: seconds / size,
    heading: name,
    detail: `${formatDuration(seconds)} in ${counted(utterances, "utterance")}`,
  }));
  const callback = (index: number | string): string =>
    bars[Number(index)]?.heading.replace(/^(.{12}).{2,}/su, "$1…") ?? "";
  return <Bars title="Audio by speaker" bars={bars} xAxis={{ type: "category", ticks: { callback } }} yTitle={unit} />;
}
