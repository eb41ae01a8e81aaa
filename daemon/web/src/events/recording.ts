// A recording's frames. An index counts those in the file, and so skips the missing ones.

import type { Event } from "proto/control";
import { clamp } from "../format";
import { ask } from "../link";
import type { Part } from "../viewer/viewport";

function framesBefore({ first, missing }: Event, frame: bigint) {
  let count = Number(frame - first);
  for (const gap of missing)
    count -= clamp(Number(frame - gap.first), 0, Number(gap.last - gap.first) + 1);
  return count;
}

export const frameCount = (event: Event) => framesBefore(event, event.last + 1n);

export const triggerIndex = (event: Event) =>
  clamp(framesBefore(event, event.frame), 0, frameCount(event) - 1);

export const readFrame = ({ name }: Event, index: number, part: Part) =>
  ask("picture", { case: "frame", value: { name, index: BigInt(index), part } });

/** Where this camera's rules saw what made the event. A group's other cameras have theirs too. */
export const sightsOf = ({ why, camera }: Event) => why.filter((cause) => cause.camera === camera);
