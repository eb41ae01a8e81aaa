// Which readings each kind of rule is shown by, and which settings are their thresholds.

import { clamp, rounded } from "../format";
import { type Rule, settings, valueAt } from "../settings/book";

export interface Limit {
  key: string;
  name: string;
  /** Null while it is not set. */
  value: number | null;
  /** From the setting's value to the level on the chart, and back again. */
  convert: (from: number) => number;
  /** The nearest value that the setting accepts. */
  fit: (value: number) => number;
}

export interface Gauge {
  series: string;
  title: string;
  /** A score's spikes are many times its threshold, so its scale is logarithmic. */
  isScore: boolean;
  limits: Limit[];
}

const usualReadings: Record<string, string[]> = {
  uniformity: ["min_max", "flicker_percent"],
  laser: ["position", "valid"],
};

function limitOf(rule: Rule, path: string, convert = (same: number) => same): Limit {
  const key = `${rule.key}.${path}`;
  const accepts = settings.value.get(key)?.accepts ?? "";
  const [, whole, low, high] = accepts.match(/(whole )?number from (\S+) to (\S+)/) ?? [];
  const fit = (value: number) =>
    clamp(whole ? Math.round(value) : rounded(value, 4), Number(low), Number(high));
  return { key, name: path.split(".").at(-1) ?? "", value: valueAt(key), convert, fit };
}

/** The usual readings, and any other that has a limit. */
function monitorGauges(rule: Rule, usual: string[]): Gauge[] {
  const prefix = `${rule.key}.limit.`;
  const limited = [...settings.value.keys()]
    .filter((key) => key.startsWith(prefix) && valueAt(key) !== null)
    .map((key) => key.slice(prefix.length).split(".")[0] ?? "");
  return [...new Set([...usual, ...limited])].map((reading) => ({
    series: `${rule.name}.${reading}`,
    title: reading,
    isScore: false,
    limits: ["min", "max"].map((end) => limitOf(rule, `limit.${reading}.${end}`)),
  }));
}

export function gaugesOf(rule: Rule): Gauge[] {
  const score = (title: string, ...limits: Limit[]) => [
    { series: `${rule.name}.score`, title, isScore: true, limits },
  ];
  switch (rule.kind) {
    case "motion":
      return score(
        "change",
        limitOf(rule, "sensitivity", (from) => 1 / from),
      );
    case "brightness":
      return score("pixels", limitOf(rule, "min_pixels"));
    case "histogram":
      return score("bins outside the background", limitOf(rule, "min_bins"));
  }
  const usual = usualReadings[rule.kind];
  return usual ? monitorGauges(rule, usual) : score("members that are true");
}
