import { useId, useState } from "preact/hooks";
import type { Setting } from "proto/control";
import { Button, Options, Problem } from "../controls";
import { useAttempt } from "../hooks";
import { mayOperate } from "../store";
import { change, choicesIn } from "./book";

/** A JSON value as one would type it. */
export function typedForm(json: string): string {
  const value = JSON.parse(json);
  if (value === null) return "";
  return typeof value === "string" ? value : json;
}

/** The daemon's help, which marks names with backquotes. */
export const Help = ({ text }: { text: string }) => (
  <>{text.split("`").map((part, i) => (i % 2 ? <code key={part}>{part}</code> : part))}</>
);

/** One setting. It is sent at Enter or on leaving the field; an empty one goes to its default. */
export function Field({ setting, label }: { setting: Setting; label: string }) {
  const { key, accepts, help, origin } = setting;
  const id = useId();
  const { attempt, error } = useAttempt();
  const [draft, setDraft] = useState<string>();
  const choices = choicesIn(accepts);

  const send = (edit: Parameters<typeof change>[0]) =>
    attempt(async () => {
      await change(edit);
      setDraft(undefined);
    });
  const control = {
    id,
    value: draft ?? typedForm(setting.value),
    disabled: !setting.changeable || !mayOperate.value,
    "aria-invalid": error !== "",
    "aria-describedby": `${id}-help`,
    onInput: (event: Event) => setDraft((event.target as HTMLInputElement).value),
    onChange: (event: Event) => {
      const typed = (event.target as HTMLInputElement).value.trim();
      send(typed ? { assign: [`${key}=${typed}`] } : { remove: [key] });
    },
  };

  return (
    <div class="field">
      <label for={id} title={key}>
        {label}
      </label>
      <div class="row">
        {choices ? (
          <select {...control}>
            <option value="">default</option>
            <Options of={choices} />
          </select>
        ) : (
          <input {...control} placeholder="default" spellcheck={false} autocapitalize="off" />
        )}
        {setting.changed && (
          <Button disabled={control.disabled} title={origin} onClick={() => send({ unset: [key] })}>
            Undo
          </Button>
        )}
      </div>
      <div id={`${id}-help`}>
        <Problem text={error} />
        <p class="hint">
          <Help text={help} /> {!choices && <i>Takes {accepts}.</i>}
        </p>
      </div>
    </div>
  );
}
