// The daemon's settings, kept up to date whoever changes them.

import { computed, effect, signal } from "@preact/signals";
import type { Setting } from "proto/control";
import { ask, connections } from "../link";
import { cameraName, complain, recordingDir, status } from "../store";

export const settings = signal(new Map<string, Setting>());

export async function refresh() {
  const list = await ask("settings", { case: "get", value: {} });
  settings.value = new Map(list.settings.map((setting) => [setting.key, setting]));
}

const edition = computed(() => status.value?.cameras.map((each) => each.settingsNumber).join());
effect(() => {
  if (edition.value && connections.value > 0) refresh().catch(complain);
});

/** Keys are in full. Resolves once `settings` shows the change. */
export async function change(edit: { assign?: string[]; unset?: string[]; remove?: string[] }) {
  await ask("applied", { case: "set", value: { ...edit, base: recordingDir.value } });
  await refresh();
}

export const assign = (key: string, value: unknown) =>
  change({ assign: [`${key}=${JSON.stringify(value)}`] });

/** Null if it has none. */
export const valueAt = <T>(key: string): T | null =>
  JSON.parse(settings.value.get(key)?.value ?? "null");

/** The words that a setting accepts, if it is a choice. */
export function choicesIn(accepts: string) {
  if (accepts === "true or false") return ["true", "false"];
  return accepts.match(/^one of (.*)/)?.[1]?.split(", ");
}

export interface Rule {
  name: string;
  key: string;
  kind: string;
  enabled: boolean;
}

/** Those of the camera that is shown. */
export const rules = computed(() =>
  [...settings.value.keys()].flatMap((full): Rule[] => {
    const [, key = "", camera, name = ""] = full.match(/^(camera\.(.+)\.rule\.(.+))\.kind$/) ?? [];
    if (camera !== cameraName.value) return [];
    return [{ name, key, kind: valueAt(full) ?? "", enabled: valueAt(`${key}.enabled`) === true }];
  }),
);
