// A picture with its contrast and zoom, live or from a recording.

import type { ComponentChildren } from "preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import type { Picture } from "proto/control";
import { Button } from "../controls";
import { useSize } from "../hooks";
import { Stage, zoomStep } from "./stage";
import { fittedTone, fullScale, paletteFor, type Tone } from "./tone";
import { type Box, type Part, Viewport, wholeFrame } from "./viewport";

/** What to ask for until the frame's size is known. */
export const firstPart: Part = { maxSide: 512, region: [] };

interface Props {
  picture: Picture;
  /** Is told which part of the frame is on the screen. */
  onPart: (part: Part) => void;
  onDraw?: (box: Box) => void;
  /** SVG, in the frame's pixels. */
  children: ComponentChildren;
}

export function Viewer({ picture, onPart, onDraw, children }: Props) {
  const screen = useSize();
  const [pose, setPose] = useState(wholeFrame);
  const [tone, setTone] = useState(() => fittedTone(picture));
  const [marksSaturation, setMarksSaturation] = useState(true);
  const { bits, frameWidth: width, frameHeight: height } = picture;

  const viewport = new Viewport({ width, height }, screen, pose);
  const part = viewport.part();
  useEffect(() => {
    if (screen.width > 0) onPart(part);
  }, [JSON.stringify(part)]);
  const palette = useMemo(
    () => paletteFor(bits, tone, marksSaturation),
    [bits, tone, marksSaturation],
  );

  const zoom = (factor: number) => setPose(viewport.zoomed(factor, viewport.centre()));
  const level = (end: keyof Tone) => (
    <label class="level">
      {end}
      <input
        type="range"
        max={fullScale(bits)}
        value={tone[end]}
        onInput={(event) => setTone({ ...tone, [end]: event.currentTarget.valueAsNumber })}
      />
      <span>{tone[end]}</span>
    </label>
  );

  return (
    <>
      <div class="screen" ref={screen.ref}>
        <Stage {...{ picture, palette, viewport, onDraw }} onPose={setPose}>
          {children}
        </Stage>
      </div>
      <div class="toolbar">
        {level("black")}
        {level("white")}
        <Button onClick={() => setTone(fittedTone(picture))}>Auto</Button>
        <Button aria-pressed={marksSaturation} onClick={() => setMarksSaturation(!marksSaturation)}>
          Saturation
        </Button>
        <div class="joined end">
          <Button aria-label="Zoom out" onClick={() => zoom(1 / zoomStep)}>
            −
          </Button>
          <Button title="Show the whole frame" onClick={() => setPose(wholeFrame)}>
            {Math.round(100 * viewport.scale)}%
          </Button>
          <Button aria-label="Zoom in" onClick={() => zoom(zoomStep)}>
            +
          </Button>
        </div>
      </div>
    </>
  );
}

/** In the place of a viewer that has nothing to show. */
export const NoPicture = ({ why = "Waiting for a picture" }) => (
  <div class="screen">
    <p class="empty">{why}</p>
  </div>
);
