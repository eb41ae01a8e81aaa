import { useEffect, useRef, useState } from "preact/hooks";
import type { Event, Picture } from "proto/control";
import { clockText, reasonText } from "../format";
import { eventId, linkTo } from "../store";
import { Outline } from "../viewer/stage";
import { fittedTone, paint, paletteFor } from "../viewer/tone";
import { readFrame, sightsOf, triggerIndex } from "./recording";

const thumbnailPart = { maxSide: 160, region: [] };
/** Thumbnails are fetched in turn, so that a command never waits behind many. */
let lastInLine: Promise<unknown> = Promise.resolve();

function Thumbnail({ event }: { event: Event }) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const [size, setSize] = useState<string>();

  useEffect(() => {
    const element = canvas.current;
    if (!element || !event.name) return;
    const show = (picture: Picture) => {
      paint(element, picture, paletteFor(picture.bits, fittedTone(picture), false));
      setSize(`0 0 ${picture.frameWidth} ${picture.frameHeight}`);
    };
    const fetch = async () => {
      if (element.isConnected) show(await readFrame(event, triggerIndex(event), thumbnailPart));
    };
    const observer = new IntersectionObserver((entries) => {
      if (!entries.some((entry) => entry.isIntersecting)) return;
      observer.disconnect();
      // It stays blank; the player says why.
      lastInLine = lastInLine.then(fetch).catch(() => setSize(undefined));
    });
    observer.observe(element);
    return () => observer.disconnect();
  }, [event.name]);

  return (
    <div class="thumbnail">
      <canvas ref={canvas} />
      <svg aria-hidden="true" viewBox={size}>
        {size &&
          sightsOf(event).map(({ rule, where }) => <Outline key={rule} class="seen" box={where} />)}
      </svg>
    </div>
  );
}

export function EventCard({ event, isCurrent }: { event: Event; isCurrent?: boolean }) {
  const fault = event.unsaved !== undefined ? "not saved" : !event.complete && "incomplete";
  return (
    <a class="card item" href={linkTo("events", eventId(event))} aria-current={isCurrent}>
      <Thumbnail event={event} />
      <div>
        <p>
          <b>{clockText(event.time)}</b> {fault && <span class="tag bad">{fault}</span>}
        </p>
        <p>
          {event.camera} · {event.rule}
        </p>
        <p class="hint">{reasonText(event)}</p>
      </div>
    </a>
  );
}
