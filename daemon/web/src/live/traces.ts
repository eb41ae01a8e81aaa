// The last half minute of every reading.

import { signal } from "@preact/signals";
import type { Readings } from "proto/control";
import { valueAt } from "../settings/book";
import { status } from "../store";

export const secondsShown = 30;

/** Over a run of frames. Null where no frame had the reading. */
export interface Sample {
  time: number;
  min: number | null;
  max: number | null;
}

const traces = new Map<string, Sample[]>();
const updates = signal(0);

export function traceOf(camera: string, series: string) {
  updates.value;
  return traces.get(`${camera}.${series}`) ?? [];
}

/**
 * A motion score is proportional to the rule's sensitivity. With that divided out, the trace stays
 * as it is when the sensitivity changes, and the threshold moves.
 */
function gainOf(camera: string, series: string) {
  const [rule, reading] = series.split(".");
  const sensitivity = valueAt<number>(`camera.${camera}.rule.${rule}.sensitivity`);
  return reading === "score" ? (sensitivity ?? 1) : 1;
}

export function addReadings({ camera, series, unixSeconds: time }: Readings) {
  const fps = status.value?.cameras.find(({ name }) => name === camera)?.fps || 1;
  // No line is drawn across a longer time without frames.
  const longestGap = 2 + 2 / fps;
  for (const { name, min, max } of series) {
    const key = `${camera}.${name}`;
    const trace = (traces.get(key) ?? []).filter(
      (sample) => sample.time >= time - secondsShown && sample.time < time,
    );
    const last = trace.at(-1)?.time ?? time;
    if (time - last > longestGap) trace.push({ time: last + longestGap, min: null, max: null });
    const gain = gainOf(camera, name);
    const scaled = (value = Number.NaN) => (Number.isFinite(value) ? value / gain : null);
    trace.push({ time, min: scaled(min), max: scaled(max) });
    traces.set(key, trace);
  }
  updates.value++;
}
