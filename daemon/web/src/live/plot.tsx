// uPlot, in the page's colours and with a plotting area of known place.

import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import uPlot from "uplot";
import { useSize } from "../hooks";

const margin = { top: 8, right: 12, bottom: 22, left: 44 };
const shortNumber = new Intl.NumberFormat("en", {
  notation: "compact",
  maximumSignificantDigits: 5,
});

export const colours = { line: "#5cc8ff", fill: "#5cc8ff38", band: "#8b98a955", grid: "#263040" };

/** A vertical scale. A logarithmic one turns linear near 0. */
export interface Scale {
  low: number;
  high: number;
  isLog: boolean;
}

const linearBelow = 0.5;

/** From 0 at the bottom to 1 at the top. */
export function heightOf(level: number, { low, high, isLog }: Scale) {
  if (isLog) return Math.asinh(level / linearBelow) / Math.asinh(high / linearBelow);
  return (level - low) / (high - low);
}

export function levelAtHeight(height: number, { low, high, isLog }: Scale) {
  if (isLog) return linearBelow * Math.sinh(height * Math.asinh(high / linearBelow));
  return low + height * (high - low);
}

/** Round ends, so that it does not change with every sample. */
export function scaleFor(levels: number[], isLog: boolean): Scale {
  const highest = levels.reduce((a, b) => Math.max(a, b), isLog ? 4 : (levels[0] ?? 1));
  if (isLog) return { low: 0, high: 10 ** (Math.ceil(2 * Math.log10(2 * highest)) / 2), isLog };
  const lowest = levels.reduce((a, b) => Math.min(a, b), highest);
  const room = Math.max((highest - lowest) / 4, Math.abs(highest) / 50) || 1;
  const [low, high] = uPlot.rangeNum(lowest - room, highest + room, 0, false);
  return { low: Math.max(low ?? 0, lowest < 0 ? -Infinity : 0), high: high ?? 1, isLog };
}

function decades(high: number) {
  const count = Math.floor(Math.log10(high)) + 1;
  const all = Array.from({ length: count }, (_, power) => 10 ** power);
  return count > 4 ? all.filter((_, power) => power % 2 === 0) : [0, ...all];
}

interface Props {
  /** These are read once. */
  series: uPlot.Series[];
  bands: uPlot.Band[];
  xUnit?: string;

  data: uPlot.AlignedData;
  xRange: [number, number];
  scale: Scale;
  /** They are laid over the plotting area. */
  children?: ComponentChildren;
}

export function Plot(props: Props) {
  const { ref, width, height } = useSize();
  const plot = useRef<uPlot>();
  const newest = useRef(props);
  newest.current = props;

  useLayoutEffect(() => {
    const { series, bands, xUnit = "", scale } = newest.current;
    const axis = (size: number, unit: string): uPlot.Axis => ({
      size,
      gap: 4,
      font: "11px system-ui, sans-serif",
      stroke: "#8b98a9",
      ticks: { show: false },
      grid: { stroke: colours.grid, width: 1 },
      values: (_, ticks) => ticks.map((tick) => shortNumber.format(tick) + unit),
      filter: (_, ticks) => ticks,
    });
    const splits = scale.isLog ? () => decades(newest.current.scale.high) : undefined;
    const options: uPlot.Options = {
      width,
      height,
      bands,
      series: [{}, ...series.map((each) => ({ points: { show: false }, ...each }))],
      padding: [margin.top, margin.right, 0, 0],
      legend: { show: false },
      cursor: { show: false },
      axes: [
        { ...axis(margin.bottom, xUnit), space: 64 },
        { ...axis(margin.left, ""), space: 22, splits },
      ],
      scales: {
        x: { time: false, range: () => newest.current.xRange },
        y: {
          distr: scale.isLog ? 4 : 1,
          asinh: linearBelow,
          range: () => [newest.current.scale.low, newest.current.scale.high],
        },
      },
    };
    if (ref.current && width > 0) plot.current = new uPlot(options, undefined, ref.current);
    return () => plot.current?.destroy();
  }, [width, height]);
  useLayoutEffect(() => plot.current?.setData(props.data));

  const inset = Object.values(margin).map((side) => `${side}px`);
  return (
    <div class="plot">
      <div ref={ref} />
      <div class="area" style={{ inset: inset.join(" ") }}>
        {props.children}
      </div>
    </div>
  );
}
