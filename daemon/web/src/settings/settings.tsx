import { useState } from "preact/hooks";
import type { Setting } from "proto/control";
import { Button, Form, Problem } from "../controls";
import { useAttempt, useFetched } from "../hooks";
import { cameraName, mayOperate } from "../store";
import { change, refresh, settings } from "./book";
import { Field } from "./field";

/** By their table, with all of a monitor's limits as one. Other cameras' are left out. */
function tablesOf(filter: string) {
  const tables = new Map<string, Setting[]>();
  for (const setting of settings.value.values()) {
    const { key, help } = setting;
    if (key.startsWith("camera.") && !key.startsWith(`camera.${cameraName}.`)) continue;
    if (!`${key} ${help}`.toLowerCase().includes(filter.toLowerCase())) continue;
    const table = key.match(/^.*\.rule\.[^.]+\.limit/)?.[0] ?? key.replace(/\.[^.]*$/, "");
    tables.set(table, [...(tables.get(table) ?? []), setting]);
  }
  return [...tables]
    .map(([name, fields]) => ({ name, fields, isFixed: !fields.some((each) => each.changeable) }))
    .sort((a, b) => Number(a.isFixed) - Number(b.isFixed));
}

/** For keys that exist only once they are given, such as a camera's features. */
function AnyKey() {
  const { attempt, error } = useAttempt();
  const send = (assignment: string) =>
    attempt(() => change({ assign: [`camera.${cameraName}.${assignment}`] }));
  return (
    <Form class="row" onSend={(entered) => send(entered("assignment"))}>
      <input
        name="assignment"
        aria-label="Key and value"
        placeholder="features.BlackLevel=4"
        required
      />
      <Button type="submit" disabled={!mayOperate.value}>
        Set
      </Button>
      <Problem text={error} />
    </Form>
  );
}

export function Settings({ item }: { item: string }) {
  const [filter, setFilter] = useState(item);
  // The status tells only of changes to a running camera's keys.
  useFetched(refresh, "settings");
  return (
    <div class="settings">
      <div class="row">
        <input
          type="search"
          aria-label="Find a setting"
          placeholder="Find a setting"
          value={filter}
          onInput={(event) => setFilter(event.currentTarget.value)}
        />
        <AnyKey />
      </div>
      {tablesOf(filter).map(({ name, fields, isFixed }, i) => (
        <details key={name} class="card" open={filter !== "" || i === 0}>
          <summary>
            {name} {isFixed && <span class="hint">set only in the daemon's file</span>}
          </summary>
          {fields.map((setting) => (
            <Field key={setting.key} setting={setting} label={setting.key.slice(name.length + 1)} />
          ))}
        </details>
      ))}
    </div>
  );
}
