// What the daemon has told us, and where on the page the operator is.

import { computed, effect, signal } from "@preact/signals";
import type { Event, Status } from "proto/control";
import { ask, connections, linkState } from "./link";

const eventsAPage = 60;
/** A page may stay open for weeks. */
const mostEventsKept = 600;

export const status = signal<Status | undefined>(undefined);
export const mayOperate = computed(() => linkState.value === "open" && !status.value?.readOnly);
export const recordingDir = computed(() => status.value?.recordingDir ?? "");

export const chosenCamera = signal("");
export const camera = computed(() => {
  const cameras = status.value?.cameras ?? [];
  return cameras.find(({ name }) => name === chosenCamera.value) ?? cameras[0];
});
// The status changes ten times a second, and these seldom.
export const cameraName = computed(() => camera.value?.name ?? "");
export const cameraSize = computed(() => `${camera.value?.width}×${camera.value?.height}`);
export const cameraBits = computed(() => camera.value?.bits || 8);

/** Newest first. */
export const events = signal<Event[]>([]);
export const hasEarlierEvents = signal(false);

export const eventId = (event: Event) => event.name || `${event.camera}-${event.time}`;

function addEvents(more: Event[]) {
  const byId = new Map([...events.peek(), ...more].map((event) => [eventId(event), event]));
  events.value = [...byId.values()].sort((a, b) => (a.time < b.time ? 1 : -1));
}

export function noteEvent(event: Event) {
  if (events.peek().length >= mostEventsKept) {
    events.value = events.peek().slice(0, -1);
    hasEarlierEvents.value = true;
  }
  addEvents([event]);
}

export async function fetchEarlierEvents() {
  const before = events.peek().at(-1)?.time;
  const list = await ask("events", { case: "events", value: { last: eventsAPage, before } });
  hasEarlierEvents.value = list.hasEarlier;
  addEvents(list.events);
}

/** Of the last thing that failed, unless it has a place of its own to say so. */
export const complaint = signal("");

export function complain(error: Error) {
  if (linkState.peek() === "open") complaint.value = error.message;
}

effect(() => {
  if (connections.value === 0) return;
  events.value = [];
  fetchEarlierEvents().catch(complain);
});

const readRoute = () => new URLSearchParams(location.hash.slice(1));
/** As "#events=NAME": the tab, and the item chosen on it. */
export const route = signal(readRoute());
addEventListener("hashchange", () => {
  route.value = readRoute();
});

export const linkTo = (tab: string, item: string) => `#${new URLSearchParams({ [tab]: item })}`;
