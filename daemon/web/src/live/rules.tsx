import { useState } from "preact/hooks";
import { Button, Form, Options, Problem } from "../controls";
import { useAttempt, useFetched } from "../hooks";
import { ask } from "../link";
import { assign, change, choicesIn, type Rule, rules, valueAt } from "../settings/book";
import { cameraBits, cameraName, linkTo, mayOperate } from "../store";
import { fullScale } from "../viewer/tone";
import { Chart } from "./chart";
import { gaugesOf } from "./gauges";
import { Histogram } from "./histogram";

export const hasRegion = (kind: string) => kind !== "all" && kind !== "any";

interface CardProps {
  rule: Rule;
  isChosen: boolean;
  onChoose: () => void;
}

export function RuleCard({ rule, isChosen, onChoose }: CardProps) {
  const { name, key, kind, enabled } = rule;
  const { attempt, error } = useAttempt();
  const remove = () =>
    confirm(`Remove the rule ${name}?`) && attempt(() => change({ remove: [key] }));
  const action = valueAt<string>(`${key}.action`);
  const hasHistogram = kind === "histogram" || (isChosen && hasRegion(kind));
  return (
    <section class={`card rule ${isChosen ? "chosen" : ""}`} aria-label={`Rule ${name}`}>
      <div class="row">
        <label class="name">
          <input type="radio" name="rule" checked={isChosen} onChange={onChoose} />
          {name}
        </label>
        {kind !== name && <span class="tag">{kind}</span>}
        {action && <span class="tag">{action === "none" ? "no action" : `${action}s`}</span>}
        <a class="end quiet" href={linkTo("settings", `${key}.`)}>
          Settings
        </a>
        <Button class="quiet" disabled={!mayOperate.value} onClick={remove}>
          Remove
        </Button>
        <input
          type="checkbox"
          role="switch"
          aria-label="Enabled"
          aria-checked={enabled}
          checked={enabled}
          disabled={!mayOperate.value}
          onChange={() => attempt(() => assign(`${key}.enabled`, !enabled))}
        />
      </div>
      <Problem text={error} />
      {enabled && (
        <div class="charts">
          {gaugesOf(rule).map((gauge) => (
            <Chart key={gauge.series} rule={name} gauge={gauge} />
          ))}
          {hasHistogram && <Histogram rule={name} />}
        </div>
      )}
    </section>
  );
}

/** What a kind cannot start without. */
function firstSettings(kind: string, members: string) {
  if (kind === "brightness") return `,above=${Math.round(0.9 * fullScale(cameraBits.value))}`;
  return hasRegion(kind) ? "" : `,of=${JSON.stringify(members.split(/[\s,]+/))}`;
}

async function fetchKinds() {
  const { settings } = await ask("settings", { case: "schema", value: {} });
  return choicesIn(settings.find(({ key }) => key.endsWith(".RULE.kind"))?.accepts ?? "");
}

export function NewRule({ onAdded }: { onAdded: (name: string) => void }) {
  const { attempt, error } = useAttempt();
  const kinds = useFetched(fetchKinds, "kinds").value ?? [];
  const [kind, setKind] = useState("motion");
  const add = async (name: string, members: string) => {
    if (rules.value.some((rule) => rule.name === name))
      throw new Error(`there is a rule ${name} already: give this one another name`);
    const added = `camera.${cameraName}.rule.${name}={kind="${kind}"${firstSettings(kind, members)}}`;
    await change({ assign: [added] });
    onAdded(name);
  };
  return (
    <Form
      class="row"
      onSend={(entered) => attempt(() => add(entered("name") || kind, entered("members")))}
    >
      <select
        aria-label="Kind of the new rule"
        value={kind}
        onChange={(event) => setKind(event.currentTarget.value)}
      >
        <Options of={kinds} />
      </select>
      <input
        name="name"
        aria-label="Name of the new rule"
        placeholder="name"
        pattern="[\w\-]+"
        title="Letters, digits, _ and -"
      />
      {!hasRegion(kind) && (
        <input name="members" aria-label="Its members" placeholder="of: left, right" required />
      )}
      <Button type="submit" disabled={!mayOperate.value}>
        Add rule
      </Button>
      <Problem text={error} />
    </Form>
  );
}
