// The picture itself, and what pointers and keys do on it.

import type { ComponentChildren } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Picture } from "proto/control";
import { levelAt, paint } from "./tone";
import { type Box, boxBetween, type Point, type Pose, type Viewport } from "./viewport";

export const zoomStep = 1.5;

const arrows: Record<string, Point> = {
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
};

export function Outline({ box, class: style }: { box: readonly number[]; class: string }) {
  const [x, y, width, height] = box;
  return box.length > 0 ? <rect class={style} x={x} y={y} width={width} height={height} /> : null;
}

/** Of the nearest pixel that was sent, and so exact. */
function probeText(picture: Picture, at: Point) {
  const { x, y, step, width, height } = picture;
  const column = Math.floor((at.x - x) / step);
  const row = Math.floor((at.y - y) / step);
  if (column < 0 || column >= width || row < 0 || row >= height) return "";
  return `x ${x + column * step}, y ${y + row * step}: ${levelAt(picture, row * width + column)}`;
}

interface Props {
  picture: Picture;
  palette: Uint32Array;
  viewport: Viewport;
  onPose: (pose: Pose) => void;
  /** With this, dragging draws a box, and does not move the picture. */
  onDraw?: (box: Box) => void;
  /** SVG, in the frame's pixels. */
  children: ComponentChildren;
}

export function Stage({ picture, palette, viewport, onPose, onDraw, children }: Props) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const [cursor, setCursor] = useState<Point>();
  const [grabbed, setGrabbed] = useState<Point>();
  const { scale, corner } = viewport;

  useLayoutEffect(() => {
    if (canvas.current) paint(canvas.current, picture, palette);
  }, [picture, palette]);
  const isDrawing = onDraw !== undefined;
  useEffect(() => setGrabbed(undefined), [isDrawing]);

  const pointOf = (event: MouseEvent) => {
    const { left, top } = (event.currentTarget as Element).getBoundingClientRect();
    return viewport.pointAt({ x: event.clientX - left, y: event.clientY - top });
  };
  const boxTo = (to: Point) =>
    grabbed && boxBetween(viewport.pixelAt(grabbed), viewport.pixelAt(to));
  const release = (at: Point) => {
    const box = boxTo(at);
    // A stray click must not shrink a rule's region to one pixel.
    if (box && box[2] * box[3] > 1) onDraw?.(box);
    setGrabbed(undefined);
  };

  const onPointerDown = (event: PointerEvent) => {
    if (event.button !== 0 || !event.isPrimary) return;
    (event.currentTarget as Element).setPointerCapture(event.pointerId);
    setGrabbed(pointOf(event));
    setCursor(viewport.pixelAt(pointOf(event)));
  };
  const onPointerMove = (event: PointerEvent) => {
    if (!event.isPrimary) return;
    if (grabbed && !isDrawing) onPose(viewport.dragged(grabbed, pointOf(event)));
    else setCursor(viewport.pixelAt(pointOf(event)));
  };
  const onWheel = (event: WheelEvent) => {
    event.preventDefault();
    setCursor(viewport.pixelAt(pointOf(event)));
    onPose(viewport.zoomed(zoomStep ** (-event.deltaY / 200), pointOf(event)));
  };
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const at = cursor ?? viewport.pixelAt(viewport.centre());
    const arrow = arrows[event.key];
    const stride = event.shiftKey ? 16 : 1;
    if (arrow) {
      const to = viewport.pixelAt({ x: at.x + stride * arrow.x, y: at.y + stride * arrow.y });
      setCursor(to);
      onPose(viewport.dragged(to, viewport.centre()));
    } else if (event.key === "+" || event.key === "-") {
      onPose(viewport.zoomed(event.key === "+" ? zoomStep : 1 / zoomStep, at));
    } else if (event.key === "Enter" && isDrawing) {
      if (grabbed) release(at);
      else setGrabbed(at);
    } else if (event.key === "Escape") {
      setGrabbed(undefined);
    } else {
      return;
    }
    event.preventDefault();
  };

  const draft = isDrawing && cursor && boxTo(cursor);
  return (
    <div
      class={`stage ${isDrawing ? "drawing" : viewport.isZoomed() ? "movable" : ""}`}
      role="application"
      aria-label="Picture. Arrows move the cursor, + and - zoom, and Enter sets a corner."
      // biome-ignore lint/a11y/noNoninteractiveTabindex: it takes keys, as its role says
      tabIndex={0}
      {...{ onPointerDown, onPointerMove, onWheel, onKeyDown }}
      onPointerUp={(event) => event.isPrimary && release(pointOf(event))}
      onPointerCancel={() => setGrabbed(undefined)}
      onPointerLeave={(event) => event.pointerType === "mouse" && setCursor(undefined)}
    >
      <canvas
        ref={canvas}
        style={{
          left: `${(picture.x - corner.x) * scale}px`,
          top: `${(picture.y - corner.y) * scale}px`,
          width: `${picture.width * picture.step * scale}px`,
          height: `${picture.height * picture.step * scale}px`,
          imageRendering: scale >= 2 ? "pixelated" : "auto",
        }}
      />
      <svg aria-hidden="true" style={{ "--pixel": `${1 / scale}px` }}>
        <g transform={`scale(${scale}) translate(${-corner.x} ${-corner.y})`}>
          {children}
          {draft && <Outline class="draft" box={draft} />}
          {cursor && (
            <circle class="cursor" cx={cursor.x + 0.5} cy={cursor.y + 0.5} r={7 / scale} />
          )}
        </g>
      </svg>
      {cursor && <span class="probe">{probeText(picture, cursor)}</span>}
    </div>
  );
}
