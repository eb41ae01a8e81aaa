import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import type { Stage_Setting } from "proto/jobs";
import { Button, Form, Options, Problem } from "../controls";
import { downloadsFolder } from "../download";
import { useAttempt, useFetched } from "../hooks";
import { choicesIn } from "../settings/book";
import { Help, typedForm } from "../settings/field";
import { events, linkTo, mayOperate, recordingDir } from "../store";
import { askJobs } from "./queue";

function Entry(props: { name: string; help: string; children: ComponentChildren }) {
  return (
    <div class="field">
      <label for={props.name}>{props.name.replace("set:", "")}</label>
      <div class="row">{props.children}</div>
      <p class="hint">
        <Help text={props.help} />
      </p>
    </div>
  );
}

function StageSetting({ setting }: { setting: Stage_Setting }) {
  const name = `set:${setting.key}`;
  const choices = choicesIn(setting.accepts);
  const usual = typedForm(setting.defaultJson) || "default";
  return (
    <Entry name={name} help={choices ? setting.help : `${setting.help} Takes ${setting.accepts}.`}>
      {choices ? (
        <select id={name} name={name}>
          <option value="">{usual}</option>
          <Options of={choices.filter((choice) => choice !== usual)} />
        </select>
      ) : (
        <input id={name} name={name} placeholder={usual} />
      )}
    </Entry>
  );
}

export function NewJob() {
  const { attempt, isBusy, error } = useAttempt();
  const [name, setName] = useState("export");
  const list = useFetched(() => askJobs("stages", { case: "stages", value: {} }), "stages");
  const stages = list.value?.stages ?? [];
  const stage = stages.find((each) => each.name === name) ?? stages[0];
  if (!stage) return <p class="empty">{list.value ? "No stage is installed." : list.error}</p>;

  const submit = async (entered: (name: string) => string) => {
    const settings = stage.settings
      .filter(({ key }) => entered(`set:${key}`))
      .map(({ key }) => ({
        assignment: `${key}=${entered(`set:${key}`)}`,
        base: recordingDir.value,
      }));
    const value = {
      stage: stage.name,
      input: entered("input"),
      output: entered("output"),
      settings,
    };
    const { id } = await askJobs("job", { case: "submit", value });
    location.hash = linkTo("jobs", `${id}`);
  };

  return (
    <Form class="card aside" onSend={(entered) => attempt(() => submit(entered))}>
      <h2>New job</h2>
      <div>
        <Entry name="stage" help={stage.error || stage.summary}>
          <select id="stage" value={stage.name} onChange={(to) => setName(to.currentTarget.value)}>
            <Options of={stages.map((each) => each.name)} />
          </select>
        </Entry>
        <Entry name="input" help="A path on the daemon's machine, from `recording.dir`.">
          <input id="input" name="input" list="recordings" required />
          <datalist id="recordings">
            <Options of={events.value.map((event) => event.name).filter(Boolean)} />
          </datalist>
        </Entry>
        <Entry
          name="output"
          help={`Likewise. A file in \`${downloadsFolder}/\` can be downloaded, and is deleted after a day.`}
        >
          <input id="output" name="output" placeholder={`${downloadsFolder}/result.tif`} required />
        </Entry>
        {stage.settings.map((setting) => (
          <StageSetting key={`${stage.name}.${setting.key}`} setting={setting} />
        ))}
      </div>
      <div class="row footer">
        <Button type="submit" class="primary" disabled={isBusy || !mayOperate.value}>
          Submit
        </Button>
        <Problem text={error} />
      </div>
    </Form>
  );
}
