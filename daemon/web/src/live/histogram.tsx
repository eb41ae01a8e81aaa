import uPlot from "uplot";
import { useFetched } from "../hooks";
import { ask } from "../link";
import { cameraBits, cameraName } from "../store";
import { colours, Plot, scaleFor } from "./plot";

const msBetweenHistograms = 200;

/** Of what a rule looks at. Behind a histogram rule's lies the band that it may stay in. */
export function Histogram({ rule }: { rule: string }) {
  const { value } = useFetched(
    () => ask("histogram", { case: "histogram", value: { rule } }, cameraName.value),
    rule,
    msBetweenHistograms,
  );
  const { counts = [], background = [], tolerance = [] } = value ?? {};
  const levels = 2 ** cameraBits.value;
  const edge = (side: number) =>
    counts.map((_, bin) => {
      const usual = background[bin];
      return usual === undefined ? null : Math.max(usual + side * (tolerance[bin] ?? 0), 0);
    });
  const paths = uPlot.paths.stepped?.({ align: 1 });
  /** A step needs a point at its end too. */
  const closed = (steps: (number | null)[]) => [...steps, steps.at(-1) ?? null];

  return (
    <figure class="chart">
      <figcaption>
        pixels by grey level
        {background.length > 0 && <span class="end swatch">background</span>}
      </figcaption>
      <Plot
        series={[
          { paths, stroke: colours.band },
          { paths, stroke: colours.band },
          { paths, stroke: colours.line, width: 1.25 },
        ]}
        bands={[{ series: [1, 2], fill: colours.band }]}
        data={[
          [...counts.map((_, bin) => (bin * levels) / counts.length), levels],
          closed(edge(1)),
          closed(edge(-1)),
          closed(counts),
        ]}
        xRange={[0, levels]}
        scale={scaleFor([...counts, ...edge(1).map(Number)], true)}
      />
    </figure>
  );
}
