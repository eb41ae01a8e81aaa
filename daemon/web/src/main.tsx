import "uplot/dist/uPlot.min.css";
import "./style/base.css";
import "./style/banner.css";
import "./style/viewer.css";
import "./style/live.css";
import "./style/lists.css";

import { effect } from "@preact/signals";
import { render } from "preact";
import { Banner, DaemonFacts, lookOf } from "./banner";
import { Button, Form, Problem } from "./controls";
import { Events } from "./events/events";
import { Jobs } from "./jobs/jobs";
import { hasToken, linkState, openLink, unlock } from "./link";
import { Live } from "./live/live";
import { addReadings } from "./live/traces";
import { Settings } from "./settings/settings";
import { camera, cameraName, complaint, noteEvent, route, status } from "./store";

const tabs = { live: Live, events: Events, jobs: Jobs, settings: Settings };

function TokenForm() {
  return (
    <Form class="card unlock" onSend={(entered) => unlock(entered("token"))}>
      <h2>This daemon needs a token</h2>
      <label>
        Token
        <input name="token" type="password" required />
      </label>
      <p class="hint">
        It is in the daemon's folder of credentials: the file “token” to operate, or “read-token” to
        watch.
      </p>
      <Problem text={hasToken() ? "That token was refused." : ""} />
      <Button type="submit" class="primary">
        Connect
      </Button>
    </Form>
  );
}

function Complaint() {
  const dismiss = () => {
    complaint.value = "";
  };
  return complaint.value ? (
    <div class="complaint">
      <Problem text={complaint.value} />
      <Button onClick={dismiss}>Dismiss</Button>
    </div>
  ) : null;
}

function Page() {
  if (linkState.value === "locked") return <TokenForm />;
  const [tab, Tab] = Object.entries(tabs).find(([name]) => route.value.has(name)) ?? ["live", Live];
  return (
    <>
      <header>
        <img src="icon.svg" alt="" width="26" height="26" />
        <h1>camtrig</h1>
        <nav>
          {Object.keys(tabs).map((name) => (
            <a key={name} href={`#${name}`} aria-current={name === tab ? "page" : undefined}>
              {name}
            </a>
          ))}
        </nav>
        <DaemonFacts />
      </header>
      <Banner />
      <main class={linkState.value}>
        {cameraName.value && <Tab key={cameraName.value} item={route.value.get(tab) ?? ""} />}
      </main>
      <Complaint />
    </>
  );
}

effect(() => {
  const shown = linkState.value === "open" && camera.value;
  document.title = `${shown ? lookOf(shown)[0] : "Not connected"} · camtrig`;
});

openLink((news) => {
  if (news.case === "status") status.value = news.value;
  if (news.case === "event") noteEvent(news.value);
  if (news.case === "readings") addReadings(news.value);
});
render(<Page />, document.body);
