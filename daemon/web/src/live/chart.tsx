// One reading over time, with its thresholds and the rule's events.

import { Button, Problem } from "../controls";
import { clockText, rounded } from "../format";
import { useAttempt } from "../hooks";
import { assign } from "../settings/book";
import { cameraName, eventId, events, linkTo, mayOperate } from "../store";
import type { Gauge, Limit } from "./gauges";
import { colours, Plot, scaleFor } from "./plot";
import { Threshold } from "./threshold";
import { secondsShown, traceOf } from "./traces";

const line = { stroke: colours.line, width: 1.25 };

function EventMarks({ rule, now }: { rule: string; now: number }) {
  const marks = events.value.flatMap((event) => {
    const age = now - Date.parse(event.time) / 1000;
    const isOwn = event.camera === cameraName.value && event.why.some((why) => why.rule === rule);
    return isOwn && age >= 0 && age < secondsShown ? [{ event, age }] : [];
  });
  return (
    <>
      {marks.map(({ event, age }) => (
        <a
          key={eventId(event)}
          class="mark"
          style={{ right: `${(100 * age) / secondsShown}%` }}
          href={linkTo("events", eventId(event))}
          title={`Event at ${clockText(event.time)}`}
          tabIndex={-1}
        >
          ▼
        </a>
      ))}
    </>
  );
}

export function Chart({ rule, gauge }: { rule: string; gauge: Gauge }) {
  const { attempt, error } = useAttempt();
  const trace = traceOf(cameraName.value, gauge.series);
  const newest = trace.at(-1);
  const now = newest?.time ?? 0;
  const [highs, lows] = [trace.map(({ max }) => max), trace.map(({ min }) => min)];
  const seen = [...highs, ...lows].filter((level) => level !== null);
  const limits = gauge.limits.flatMap(({ value, convert }) =>
    value === null ? [] : convert(value),
  );
  const scale = scaleFor([...seen, ...limits], gauge.isScore);

  const set = (limit: Limit, value: number) => attempt(() => assign(limit.key, value));
  /** Clear of all that was seen, so that adding a limit raises no alarm. */
  const add = (limit: Limit) =>
    set(limit, limit.fit(limit.name === "min" ? scale.low : scale.high));

  return (
    <figure class="chart">
      <figcaption>
        {gauge.title}
        <b>{newest?.max == null ? "–" : rounded(newest.max, gauge.isScore ? 3 : 4)}</b>
        <span class="end">
          {gauge.limits
            .filter(({ value }) => value === null && mayOperate.value)
            .map((limit) => (
              <Button key={limit.key} class="quiet" onClick={() => add(limit)}>
                + {limit.name}
              </Button>
            ))}
        </span>
      </figcaption>
      <Plot
        series={[line, gauge.isScore ? { stroke: colours.fill } : line]}
        bands={[{ series: [1, 2], fill: colours.fill }]}
        data={[trace.map(({ time }) => time - now), highs, lows]}
        xRange={[-secondsShown, 0]}
        xUnit=" s"
        scale={scale}
      >
        <EventMarks rule={rule} now={now} />
        {gauge.limits.map(
          (limit) =>
            limit.value !== null && (
              <Threshold
                key={limit.key}
                {...{ limit, scale }}
                value={limit.value}
                onSet={(value) => set(limit, value)}
              />
            ),
        )}
      </Plot>
      <Problem text={error} />
    </figure>
  );
}
