// Each camera's state, large enough to read from across a room, and the commands.

import type { CameraStatus } from "proto/control";
import { Button } from "./controls";
import { bytesText, counted, countText } from "./format";
import { ask, linkState } from "./link";
import { cameraName, chosenCamera, complain, mayOperate, status } from "./store";

type Look = [headline: string, tone: "good" | "busy" | "warn" | "bad" | "idle"];

const looks: Record<string, Look> = {
  starting: ["Starting", "warn"],
  learning: ["Learning", "warn"],
  armed: ["Armed", "good"],
  disarmed: ["Disarmed", "warn"],
  no_rule: ["No rule", "warn"],
  spent: ["Spent", "warn"],
  stuck: ["Rule stuck", "bad"],
  hung: ["Analysis hangs", "bad"],
  lost: ["Camera lost", "bad"],
  failed: ["Failed", "bad"],
  ended: ["Ended", "idle"],
};
/** These only repeat the state. */
const stateAlarms = ["disarmed", "no_rule", "rule_stuck", "camera_lost", "failed"];
const alarmsOfThePast = ["frames_lost", "event_unsaved"];
const alarmTitles: Record<string, string> = { disk_low: "disk nearly full" };

export function lookOf({ state, recording, saving }: CameraStatus): Look {
  const look = looks[state] ?? [state, "warn"];
  if (look[1] === "bad") return look;
  if (recording > 0) return ["Recording", "busy"];
  return saving > 0 ? ["Saving", "busy"] : look;
}

function Commands({ camera }: { camera: CameraStatus }) {
  const order = (kind: "arm" | "disarm" | "relearn") =>
    ask("applied", { case: kind, value: {} }, camera.name).catch(complain);
  const trigger = () =>
    ask("triggered", { case: "trigger", value: {} }, camera.name).catch(complain);
  const needsArming = camera.state === "disarmed" || camera.state === "spent";
  return (
    <fieldset class="commands" disabled={!mayOperate.value} aria-label={camera.name}>
      <Button onClick={() => order(needsArming ? "arm" : "disarm")}>
        {needsArming ? "Arm" : "Disarm"}
      </Button>
      <Button onClick={() => order("relearn")}>Relearn</Button>
      <Button class="primary" onClick={trigger}>
        Trigger
      </Button>
    </fieldset>
  );
}

function Alarm({ camera, name }: { camera: CameraStatus; name: string }) {
  const acknowledge = () =>
    ask("done", { case: "acknowledge", value: {} }, camera.name).catch(complain);
  return (
    <div class="alarm">
      <strong role="alert">{alarmTitles[name] ?? name.replace(/[._]/g, " ")}</strong>
      <span>{camera.alarmReasons[name]}</span>
      {alarmsOfThePast.includes(name) && (
        <Button disabled={!mayOperate.value} onClick={acknowledge}>
          Acknowledge
        </Button>
      )}
    </div>
  );
}

function CameraState({ camera, hasOthers }: { camera: CameraStatus; hasOthers: boolean }) {
  const [headline, tone] = lookOf(camera);
  const { name, width, height, bits, fps, backend } = camera;
  const format = `${width}×${height}, ${bits} bits, ${countText(fps)} fps, ${backend.toUpperCase()}`;
  const choose = () => {
    chosenCamera.value = name;
  };
  return (
    <section class="camera">
      <div class={`state ${tone}`}>
        <h2 role="status">{headline}</h2>
        <div class="about">
          <p>
            {hasOthers ? (
              <Button aria-pressed={name === cameraName.value} onClick={choose}>
                {name}
              </Button>
            ) : (
              <b>{name}</b>
            )}{" "}
            {stateAlarms.map((alarm) => camera.alarmReasons[alarm]).find(Boolean) ??
              (width > 0 && format)}
          </p>
          <p class="counts">
            {counted(camera.frames, "frame")} · {countText(camera.lost)} lost ·{" "}
            {counted(camera.events, "event")} · ring {Math.round(100 * camera.ringUse)}%
          </p>
        </div>
        <Commands camera={camera} />
      </div>
      {camera.alarms
        .filter((alarm) => !stateAlarms.includes(alarm))
        .map((alarm) => (
          <Alarm key={alarm} camera={camera} name={alarm} />
        ))}
    </section>
  );
}

export function Banner() {
  const cameras = status.value?.cameras ?? [];
  const isLost = linkState.value === "lost";
  if (isLost || cameras.length === 0)
    return (
      <div class={`state ${isLost ? "bad" : "idle"}`}>
        <h2 role="status">{isLost ? "Connection lost" : "Connecting"}</h2>
        {isLost && <p class="about">What is shown is out of date. Trying again…</p>}
      </div>
    );
  return (
    <div class="cameras">
      {cameras.map((camera) => (
        <CameraState key={camera.name} camera={camera} hasOthers={cameras.length > 1} />
      ))}
    </div>
  );
}

export function DaemonFacts() {
  if (!status.value) return null;
  const { readOnly, diskFreeBytes, recordingDir } = status.value;
  return (
    <p class="hint" title={recordingDir}>
      {readOnly && <b class="tag">read only</b>} {bytesText(Number(diskFreeBytes))} free
    </p>
  );
}
