// What the rules look at and see, in the frame's pixels.

import type { Preview, Sighting } from "proto/control";
import { type Rule, rules, valueAt } from "../settings/book";
import { camera } from "../store";
import { Outline } from "../viewer/stage";
import type { Box } from "../viewer/viewport";

/** Most frames are never shown, so what a rule saw in one stays for a while. */
const secondsToLinger = 1;

export const masksOf = (rule: Rule) => valueAt<Box[]>(`${rule.key}.ignore`) ?? [];

/** The darker a cell is than the brightest, the more it is tinted. */
function UniformityMap({ rule, sighting }: { rule: Rule; sighting: Sighting }) {
  const { cells, columns } = sighting;
  const [left = 0, top = 0, width = 0, height = 0] = sighting.region;
  const [across, down] = [width / columns, (height * columns) / cells.length];
  const dark = valueAt<number>(`${rule.key}.dark`) ?? 0;
  const brightest = Math.max(...cells.filter(Number.isFinite)) - dark;
  const hasRoomForNumbers = cells.length <= 16 * 16;
  return (
    <g class="cells">
      {cells.map((level, i) => {
        const share = Math.max(level - dark, 0) / brightest;
        const [x, y] = [left + (i % columns) * across, top + Math.floor(i / columns) * down];
        return (
          Number.isFinite(share) && (
            <g key={`${x},${y}`}>
              <rect x={x} y={y} width={across} height={down} fill-opacity={0.8 * (1 - share)} />
              <text x={x + across / 2} y={y + down / 2}>
                {hasRoomForNumbers && Math.round(100 * share)}
              </text>
            </g>
          )
        );
      })}
    </g>
  );
}

function LaserLine({ rule, sighting }: { rule: Rule; sighting: Sighting }) {
  const [left = 0, top = 0] = sighting.region;
  const isVertical = valueAt(`${rule.key}.orientation`) === "vertical";
  const steps = sighting.line.map((at, i, line) => {
    if (Number.isNaN(at)) return "";
    const pen = Number.isFinite(line[i - 1]) ? "L" : "M";
    return isVertical ? `${pen}${at} ${top + i}` : `${pen}${left + i} ${at}`;
  });
  // Positions count from the first pixel's centre.
  return <path class="laser" transform="translate(0.5 0.5)" d={steps.join("")} />;
}

export function Overlay({ preview, chosen }: { preview: Preview; chosen?: Rule }) {
  const ageOf = ({ whereFrame }: Sighting) =>
    Number((preview.picture?.frame ?? 0n) - whereFrame) / (camera.peek()?.fps ?? 1);
  return (
    <>
      {preview.sightings.map((sighting) => {
        const rule = rules.value.find(({ name }) => name === sighting.rule);
        if (!rule) return null;
        const isChosen = rule.name === chosen?.name;
        const [x, y] = sighting.region;
        const age = ageOf(sighting);
        return (
          <g key={rule.name} class={isChosen ? "chosen" : ""}>
            {isChosen && sighting.cells.length > 0 && <UniformityMap {...{ rule, sighting }} />}
            {isChosen &&
              masksOf(rule).map((box) => <Outline key={box.join()} class="mask" box={box} />)}
            {(isChosen || valueAt(`${rule.key}.region`) !== null) && (
              <>
                <Outline class="region" box={sighting.region} />
                <text class="label" x={x} y={y} dx="0.5em" dy="1.3em">
                  {rule.name}
                </text>
              </>
            )}
            <LaserLine {...{ rule, sighting }} />
            <g opacity={age <= 0 ? 1 : Math.max(0.6 * (1 - age / secondsToLinger), 0)}>
              <Outline class="seen" box={sighting.where} />
            </g>
          </g>
        );
      })}
    </>
  );
}
