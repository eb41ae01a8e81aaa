// Which part of a frame is on the screen. Points and boxes are in the frame's pixels.

import { clamp } from "../format";

export type Box = [x: number, y: number, width: number, height: number];

export interface Point {
  x: number;
  y: number;
}

export interface Size {
  width: number;
  height: number;
}

/** What to ask the daemon for, as a Snapshot. */
export interface Part {
  maxSide: number;
  region: number[];
}

/** `zoom` is 1 where the whole frame just fits. */
export interface Pose extends Point {
  zoom: number;
}

export const wholeFrame: Pose = { x: 0, y: 0, zoom: 1 };

const longestSide = 1280;
const mostScale = 64;

/** The smallest that holds both pixels. */
export const boxBetween = (a: Point, b: Point): Box => [
  Math.min(a.x, b.x),
  Math.min(a.y, b.y),
  Math.abs(a.x - b.x) + 1,
  Math.abs(a.y - b.y) + 1,
];

export class Viewport {
  /** Screen pixels to one of the frame. */
  readonly scale: number;
  /** The point at the screen's top left, which is negative where the frame leaves a margin. */
  readonly corner: Point;
  private readonly fit: number;

  constructor(
    private readonly frame: Size,
    private readonly screen: Size,
    pose: Pose,
  ) {
    this.fit = Math.min(screen.width / frame.width, screen.height / frame.height) || 1;
    this.scale = this.fit * pose.zoom;
    const keep = (at: number, room: number) => (room < 0 ? room / 2 : clamp(at, 0, room));
    this.corner = {
      x: keep(pose.x, frame.width - screen.width / this.scale),
      y: keep(pose.y, frame.height - screen.height / this.scale),
    };
  }

  pointAt(onScreen: Point): Point {
    const { corner, scale } = this;
    return { x: corner.x + onScreen.x / scale, y: corner.y + onScreen.y / scale };
  }

  isZoomed = () => this.scale > this.fit;

  centre = () => this.pointAt({ x: this.screen.width / 2, y: this.screen.height / 2 });

  /** The nearest that the frame has. */
  pixelAt({ x, y }: Point): Point {
    return {
      x: clamp(Math.floor(x), 0, this.frame.width - 1),
      y: clamp(Math.floor(y), 0, this.frame.height - 1),
    };
  }

  /** `around` stays where it is on the screen. */
  zoomed(factor: number, around: Point): Pose {
    const scale = clamp(this.scale * factor, this.fit, Math.max(mostScale, this.fit));
    const nearer = (at: number, corner: number) => at - ((at - corner) * this.scale) / scale;
    const { x, y } = this.corner;
    return { x: nearer(around.x, x), y: nearer(around.y, y), zoom: scale / this.fit };
  }

  /** Brings `grabbed` to where `to` is now. */
  dragged(grabbed: Point, to: Point): Pose {
    const { x, y } = this.corner;
    return { x: x + grabbed.x - to.x, y: y + grabbed.y - to.y, zoom: this.scale / this.fit };
  }

  part(): Part {
    const far = this.pointAt({ x: this.screen.width, y: this.screen.height });
    const region = boxBetween(this.pixelAt(this.corner), this.pixelAt(far));
    // The daemon thins by whole steps, so asking for just enough would often give half of it.
    const wanted = 1.5 * Math.max(region[2], region[3]) * this.scale * devicePixelRatio;
    return { maxSide: clamp(Math.ceil(wanted), 1, longestSide), region };
  }
}
