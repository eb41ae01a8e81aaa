// From the camera's grey levels to the screen's.

import type { Picture } from "proto/control";
import { clamp } from "../format";

export interface Tone {
  black: number;
  white: number;
}

/** A pixel of ImageData, as a little-endian word. */
const rgb = (red: number, green: number, blue: number) =>
  0xff000000 | (blue << 16) | (green << 8) | red;

export const fullScale = (bits: number) => 2 ** bits - 1;

export function levelAt({ pixels, bits }: Picture, index: number) {
  if (bits <= 8) return pixels[index] ?? 0;
  const stored = (pixels[2 * index] ?? 0) | ((pixels[2 * index + 1] ?? 0) << 8);
  return Math.min(stored, (1 << bits) - 1);
}

/** Spans all but a few of the picture's pixels, with room for something darker or brighter. */
export function fittedTone(picture: Picture): Tone {
  const count = picture.width * picture.height;
  const levels = Uint16Array.from({ length: count }, (_, i) => levelAt(picture, i)).sort();
  const outliers = Math.floor(count / 1000);
  const [low = 0, high = 0] = [levels[outliers], levels[count - 1 - outliers]];
  const room = Math.max(Math.round((high - low) / 4), 8);
  return { black: Math.max(low - room, 0), white: Math.min(high + room, fullScale(picture.bits)) };
}

/** The colour of each level. */
export function paletteFor(bits: number, { black, white }: Tone, marksSaturation: boolean) {
  const palette = Uint32Array.from({ length: 2 ** bits }, (_, level) => {
    const grey = Math.round(255 * clamp((level - black) / (white - black || 1), 0, 1));
    return rgb(grey, grey, grey);
  });
  if (marksSaturation) palette[fullScale(bits)] = rgb(255, 40, 60);
  return palette;
}

export function paint(canvas: HTMLCanvasElement, picture: Picture, palette: Uint32Array) {
  const image = new ImageData(picture.width, picture.height);
  const colours = new Uint32Array(image.data.buffer);
  for (let i = 0; i < colours.length; ++i) colours[i] = palette[levelAt(picture, i)] ?? 0;
  if (canvas.width !== picture.width) canvas.width = picture.width;
  if (canvas.height !== picture.height) canvas.height = picture.height;
  canvas.getContext("2d")?.putImageData(image, 0, 0);
}
