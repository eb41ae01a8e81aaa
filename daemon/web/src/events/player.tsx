import { useEffect, useState } from "preact/hooks";
import type { Event } from "proto/control";
import { Button, Problem } from "../controls";
import { clamp, countText, offsetText, secondsBetween } from "../format";
import { useFetched } from "../hooks";
import { Outline } from "../viewer/stage";
import { firstPart, NoPicture, Viewer } from "../viewer/viewer";
import { frameCount, readFrame, sightsOf, triggerIndex } from "./recording";

/** Of the recording's frames, a second. Above the first, some are skipped. */
const speeds = [30, 120, 480, 1920];
const ticksASecond = 30;

export function Player({ event }: { event: Event }) {
  const [last, trigger] = [frameCount(event) - 1, triggerIndex(event)];
  const [index, setIndex] = useState(trigger);
  const [part, setPart] = useState(firstPart);
  const [isPlaying, setPlaying] = useState(false);
  const [speed, setSpeed] = useState(ticksASecond);
  const { value: picture, error } = useFetched(
    () => readFrame(event, index, part),
    JSON.stringify([index, part]),
  );

  useEffect(() => {
    if (!isPlaying) return;
    const tick = () =>
      setIndex((at) => (at === last ? 0 : Math.min(at + speed / ticksASecond, last)));
    const timer = setInterval(tick, 1000 / ticksASecond);
    return () => clearInterval(timer);
  }, [isPlaying, speed, last]);
  const goTo = (wanted: number) => {
    setPlaying(false);
    setIndex(clamp(wanted, 0, last));
  };

  if (!picture) return <NoPicture why={error} />;
  return (
    <>
      <Viewer picture={picture} onPart={setPart}>
        <g opacity={picture.frame === event.frame ? 1 : 0.3}>
          {sightsOf(event).map(({ rule, where }) => (
            <Outline key={rule} class="seen" box={where} />
          ))}
        </g>
      </Viewer>
      <div class="timeline" style={{ "--trigger": trigger / (last || 1) }}>
        <input
          type="range"
          aria-label="Frame"
          max={last}
          value={index}
          onInput={(moved) => goTo(moved.currentTarget.valueAsNumber)}
        />
      </div>
      <div class="toolbar">
        <div class="joined">
          <Button aria-label="Previous frame" onClick={() => goTo(index - 1)}>
            ‹
          </Button>
          <Button class="play" onClick={() => setPlaying(!isPlaying)}>
            {isPlaying ? "Pause" : "Play"}
          </Button>
          <Button aria-label="Next frame" onClick={() => goTo(index + 1)}>
            ›
          </Button>
        </div>
        <select
          aria-label="Speed"
          value={speed}
          onChange={(chosen) => setSpeed(Number(chosen.currentTarget.value))}
        >
          {speeds.map((each) => (
            <option key={each} value={each}>
              {each} fps
            </option>
          ))}
        </select>
        <Button onClick={() => goTo(trigger)}>Go to trigger</Button>
        <output class="end moment" aria-label="Moment" aria-live={isPlaying ? "off" : "polite"}>
          <span class="hint">frame {countText(picture.frame)}</span>{" "}
          <b>{offsetText(secondsBetween(event.time, picture.time))}</b>
        </output>
      </div>
      <Problem text={error} />
    </>
  );
}
