import { useEffect } from "preact/hooks";
import type { Event } from "proto/control";
import { Button, Facts } from "../controls";
import { DownloadButton } from "../download";
import { counted, countText, rounded } from "../format";
import { complain, eventId, events, fetchEarlierEvents, hasEarlierEvents, linkTo } from "../store";
import { NoPicture } from "../viewer/viewer";
import { EventCard } from "./event_card";
import { Export } from "./export";
import { Player } from "./player";
import { frameCount } from "./recording";

function factsOf(event: Event) {
  const causes = event.why.map(({ camera, rule, reason, score, threshold }) => {
    const by = camera === event.camera ? rule : `${rule} of ${camera}`;
    const numbers = threshold ? ` (score ${rounded(score)}, threshold ${rounded(threshold)})` : "";
    return `${by}: ${reason}${numbers}`;
  });
  const { first, last, missing } = event;
  return {
    Why: causes.join("\n"),
    Time: event.time,
    Frames: `${countText(first)} to ${countText(last)}, ${counted(frameCount(event), "frame")}`,
    Missing: missing.map((gap) => `${gap.first}–${gap.last}`).join(", "),
    "Ended by": event.endReason,
    File: event.path,
  };
}

function Review({ event }: { event: Event }) {
  const isSaved = event.unsaved === undefined;
  return (
    <>
      <section class="card viewer" aria-label="Player">
        {isSaved ? <Player event={event} /> : <NoPicture why={`Not saved: ${event.unsaved}`} />}
      </section>
      <section class="card aside" aria-label="Event">
        <Facts of={factsOf(event)} />
        {isSaved && (
          <>
            <div class="row">
              <DownloadButton name={event.name} />
              <DownloadButton name={event.name.replace(/cine$/, "json")} />
            </div>
            <Export event={event} />
          </>
        )}
      </section>
    </>
  );
}

export function Events({ item }: { item: string }) {
  const newest = events.value[0];
  // So that the next event does not take the place of the one being looked at.
  useEffect(() => {
    if (!item && newest) location.replace(linkTo("events", eventId(newest)));
  }, [item, newest]);
  const chosen = events.value.find((event) => eventId(event) === item);

  if (!newest) return <p class="empty">No events yet. Trigger makes one now.</p>;
  return (
    <div class="browser events">
      <div class="list">
        {events.value.map((event) => (
          <EventCard key={eventId(event)} event={event} isCurrent={event === chosen} />
        ))}
        {hasEarlierEvents.value && (
          <Button onClick={() => fetchEarlierEvents().catch(complain)}>Show earlier events</Button>
        )}
      </div>
      {chosen ? <Review key={item} event={chosen} /> : <p class="empty">Choose an event.</p>}
    </div>
  );
}
