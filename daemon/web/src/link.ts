// The WebSocket to the daemon: requests, their replies, and reconnecting.

import { create, fromBinary, type MessageInitShape, toBinary } from "@bufbuild/protobuf";
import { signal } from "@preact/signals";
import { Error_Code, type Reply, ReplySchema, RequestSchema } from "proto/control";

export type Question = MessageInitShape<typeof RequestSchema>["kind"];
export type News = Reply["kind"];
type Answers = { [Kind in News as Kind["case"] & string]: Kind["value"] };

const protocolVersion = 1;
const msBetweenAttempts = 1000;
/** The status comes ten times a second, but may queue behind a long reply on a poor link. */
const msUntilSilent = 3000;
const msUntilDead = 30_000;

/** A `locked` one waits for a token. */
export const linkState = signal<"connecting" | "open" | "lost" | "locked">("connecting");
/** Counts the connections that were let in. Whatever was fetched over an earlier one is stale. */
export const connections = signal(0);

const waiting = new Map<bigint, (answer: News | Error) => void>();
let socket: WebSocket | undefined;
let lastId = 0n;
let lastHeard = 0;
let onNews: (news: News) => void;

function send<Case extends keyof Answers>(expected: Case, kind: Question, camera = "") {
  return new Promise<Answers[Case]>((resolve, reject) => {
    const id = ++lastId;
    waiting.set(id, (answer) => {
      if (answer instanceof Error) reject(answer);
      else if (answer.case === expected) resolve(answer.value as Answers[Case]);
      else reject(new Error(answer.case === "error" ? answer.value.message : "unexpected reply"));
    });
    const token = sessionStorage.getItem("token") ?? "";
    const request = { version: protocolVersion, id, token, client: "page", camera, kind };
    socket?.send(toBinary(RequestSchema, create(RequestSchema, request)));
  });
}

/** Rejects with the daemon's own words if it refuses. Nothing is kept to be sent later. */
export const ask: typeof send = (...question) =>
  linkState.peek() === "open"
    ? send(...question)
    : Promise.reject(new Error("the daemon is not connected"));

function receive({ data }: MessageEvent<ArrayBuffer>) {
  const { id, kind } = fromBinary(ReplySchema, new Uint8Array(data));
  const isTurnedAway = kind.case === "error" && kind.value.code === Error_Code.UNAUTHENTICATED;
  linkState.value = isTurnedAway ? "locked" : "open";
  lastHeard = performance.now();
  const settle = waiting.get(id) ?? onNews;
  waiting.delete(id);
  settle(kind);
}

function hangUp() {
  if (socket) socket.onopen = socket.onmessage = socket.onclose = null;
  socket?.close();
  socket = undefined;
  for (const settle of waiting.values()) settle(new Error("the connection was lost"));
  waiting.clear();
  if (linkState.value !== "locked") linkState.value = "lost";
}

function connect() {
  socket = new WebSocket(new URL("ws", location.href).href.replace("http", "ws"));
  socket.binaryType = "arraybuffer";
  socket.onmessage = receive;
  socket.onclose = hangUp;
  socket.onopen = () => {
    const value = { events: true, status: true, readings: true, intervalSeconds: 0.1 };
    send("done", { case: "subscribe", value }).then(() => connections.value++, hangUp);
  };
  lastHeard = performance.now();
}

/** A pulled cable or a hung daemon closes no socket. */
function tend() {
  const silence = performance.now() - lastHeard;
  if (linkState.value === "locked") return;
  if (!socket) connect();
  else if (silence > msUntilDead) hangUp();
  else if (silence > msUntilSilent) linkState.value = "lost";
}

export function openLink(listener: (news: News) => void) {
  onNews = listener;
  connect();
  setInterval(tend, msBetweenAttempts);
}

/** The token is kept until the tab is closed. */
export function unlock(token: string) {
  sessionStorage.setItem("token", token);
  hangUp();
  linkState.value = "connecting";
  connect();
}

export const hasToken = () => sessionStorage.getItem("token") !== null;
