import { useState } from "preact/hooks";
import { Button, Problem } from "../controls";
import { EventCard } from "../events/event_card";
import { countText } from "../format";
import { useAttempt, useFetched } from "../hooks";
import { ask } from "../link";
import { assign, change, type Rule, rules, valueAt } from "../settings/book";
import { cameraName, cameraSize, eventId, events, mayOperate } from "../store";
import { firstPart, NoPicture, Viewer } from "../viewer/viewer";
import type { Box } from "../viewer/viewport";
import { masksOf, Overlay } from "./overlay";
import { hasRegion, NewRule, RuleCard } from "./rules";

const msBetweenPreviews = 1000 / 30;
const recentEvents = 8;

const tools = { move: "Move", region: "Draw region", ignore: "Draw mask" };
type Tool = keyof typeof tools;

function LiveView({ rule }: { rule?: Rule }) {
  const [part, setPart] = useState(firstPart);
  const [tool, setTool] = useState<Tool>("move");
  const { attempt, error } = useAttempt();
  const { value: preview, error: whyNot } = useFetched(
    () => ask("preview", { case: "preview", value: part }, cameraName.value),
    "preview",
    msBetweenPreviews,
  );
  const picture = preview?.picture;
  const target = rule?.enabled && hasRegion(rule.kind) && mayOperate.value ? rule : undefined;

  const draw = (box: Box) => {
    if (!target) return;
    const value = tool === "region" ? box : [...masksOf(target), box];
    attempt(() => assign(`${target.key}.${tool}`, value));
    setTool("move");
  };
  const clear = (key: "region" | "ignore") =>
    attempt(() => change({ remove: [`${target?.key}.${key}`] }));

  return (
    <section class="card viewer" aria-label="Live view">
      <div class="toolbar">
        <fieldset class="joined" disabled={!target} aria-label="Tool">
          {(Object.keys(tools) as Tool[]).map((each) => (
            <Button key={each} aria-pressed={each === tool} onClick={() => setTool(each)}>
              {tools[each]}
            </Button>
          ))}
        </fieldset>
        {target && valueAt(`${target.key}.region`) !== null && (
          <Button class="quiet" onClick={() => clear("region")}>
            Clear region
          </Button>
        )}
        {target && masksOf(target).length > 0 && (
          <Button class="quiet" onClick={() => clear("ignore")}>
            Clear masks
          </Button>
        )}
        <span class="end hint">{picture && (whyNot ?? `frame ${countText(picture.frame)}`)}</span>
      </div>
      <Problem text={error} />
      {picture ? (
        <Viewer
          key={picture.bits}
          picture={picture}
          onPart={setPart}
          onDraw={target && tool !== "move" ? draw : undefined}
        >
          <Overlay preview={preview} chosen={rule} />
        </Viewer>
      ) : (
        <NoPicture why={whyNot} />
      )}
    </section>
  );
}

function RecentEvents() {
  const own = events.value.filter((event) => event.camera === cameraName.value);
  return (
    <section class="recent" aria-label="Recent events">
      {own.slice(0, recentEvents).map((event) => (
        <EventCard key={eventId(event)} event={event} />
      ))}
      {own.length === 0 && <p class="empty">Events will appear here.</p>}
    </section>
  );
}

export function Live() {
  const [chosenName, choose] = useState("");
  const chosen =
    rules.value.find(({ name }) => name === chosenName) ??
    rules.value.find(({ enabled }) => enabled);
  return (
    <div class="live">
      <LiveView key={cameraSize.value} rule={chosen} />
      <div class="rules">
        {rules.value.map((rule) => (
          <RuleCard
            key={`${rule.key} ${rule.kind}`}
            rule={rule}
            isChosen={rule === chosen}
            onChoose={() => choose(rule.name)}
          />
        ))}
        <NewRule onAdded={choose} />
      </div>
      <RecentEvents />
    </div>
  );
}
