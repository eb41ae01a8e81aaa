import { useState } from "preact/hooks";
import { clamp, rounded } from "../format";
import { mayOperate } from "../store";
import type { Limit } from "./gauges";
import { heightOf, levelAtHeight, type Scale } from "./plot";

const keySteps: Record<string, number> = { ArrowUp: 1, ArrowDown: -1, PageUp: 5, PageDown: -5 };
const stepHeight = 0.02;

interface Props {
  limit: Limit;
  value: number;
  scale: Scale;
  onSet: (value: number) => Promise<void>;
}

/** A line across a plot. Its setting changes when it is let go. */
export function Threshold({ limit, value, scale, onSet }: Props) {
  const [draft, setDraft] = useState<number>();
  const [grip, setGrip] = useState<{ y: number; height: number }>();
  const shown = draft ?? value;
  const height = heightOf(limit.convert(shown), scale);

  const valueAtHeight = (at: number) =>
    limit.fit(limit.convert(levelAtHeight(clamp(at, 0, 1), scale)));
  const letGo = async () => {
    setGrip(undefined);
    if (draft !== undefined && draft !== value) await onSet(draft);
    setDraft((newest) => (newest === draft ? undefined : newest));
  };
  const onPointerDown = (event: PointerEvent) => {
    (event.currentTarget as Element).setPointerCapture(event.pointerId);
    setGrip({ y: event.clientY, height });
  };
  const onPointerMove = (event: PointerEvent) => {
    const area = (event.currentTarget as Element).parentElement;
    if (grip && area && event.clientY !== grip.y)
      setDraft(valueAtHeight(grip.height + (grip.y - event.clientY) / area.clientHeight));
  };
  const onPointerCancel = () => {
    setGrip(undefined);
    setDraft(undefined);
  };
  const onKeyDown = (event: KeyboardEvent) => {
    const step = stepHeight * (keySteps[event.key] ?? 0);
    if (step === 0) return;
    event.preventDefault();
    // A whole number may take several steps to change.
    let at = height + step;
    while (at > 0 && at < 1 && valueAtHeight(at) === shown) at += step;
    setDraft(valueAtHeight(at));
  };

  const handlers = { onPointerDown, onPointerMove, onPointerCancel, onKeyDown };
  return (
    <div
      class="threshold"
      style={{ bottom: `${100 * clamp(height, 0, 1)}%` }}
      role="slider"
      tabIndex={0}
      aria-label={limit.key.split(".").slice(3).join(" ")}
      aria-orientation="vertical"
      aria-valuenow={shown}
      aria-disabled={!mayOperate.value}
      {...(mayOperate.value && { ...handlers, onPointerUp: letGo, onKeyUp: letGo })}
    >
      <span>
        {limit.name} {rounded(shown, 9)}
      </span>
    </div>
  );
}
