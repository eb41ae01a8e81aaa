import type { Event } from "proto/control";

export const clamp = (value: number, low: number, high: number) =>
  Math.min(Math.max(value, low), high);

export const rounded = (value: number, digits = 3) => Number(value.toPrecision(digits));

export const countText = (count: number | bigint) => count.toLocaleString("en");

export const counted = (count: number | bigint, noun: string) =>
  `${countText(count)} ${noun}${Number(count) === 1 ? "" : "s"}`;

export function bytesText(bytes: number) {
  const power = clamp(Math.floor(Math.log10(bytes) / 3), 0, 4);
  return `${rounded(bytes / 1000 ** power)} ${["bytes", "kB", "MB", "GB", "TB"][power]}`;
}

/** A Date holds only milliseconds, and frames are microseconds apart. */
export function secondsBetween(from: string, to: string) {
  const whole = (time: string) => Date.parse(`${time.slice(0, 19)}Z`) / 1000;
  const fraction = (time: string) => Number(`0${time.slice(19, -1)}`);
  return whole(to) - whole(from) + (fraction(to) - fraction(from));
}

export function offsetText(seconds: number) {
  const size = Math.abs(seconds);
  const text = size < 1 ? `${(size * 1000).toFixed(3)} ms` : `${size.toFixed(6)} s`;
  return (seconds < 0 ? "−" : "+") + text;
}

/** In the browser's time zone, and with the date unless it is today's. */
export function clockText(time: string | number) {
  const date = new Date(time);
  const isToday = date.toDateString() === new Date().toDateString();
  return isToday ? date.toLocaleTimeString("en-GB") : date.toLocaleString("sv");
}

export const reasonText = (event: Event) => event.why.map((cause) => cause.reason).join("; ");

export const baseName = (path: string) => path.replace(/\/$/, "").split("/").at(-1) ?? "";
