// An operator's session in headless Chromium. Each test goes on from the one before.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { after, afterEach, before, describe, it } from "node:test";
import { type Browser, chromium, type Locator, type Page } from "playwright-core";
import { camtrig, Daemon } from "./daemon";

const [width, height] = [128, 96];
const rig = `source = "sim:drop"
fps = 100
ring = 3000
pre = 10
post = 10
sim = { width = ${width}, height = ${height}, bits = 12 }
`;

const daemon = new Daemon();
const faults: string[] = [];
let browser: Browser;
let page: Page;

const button = (name: string) => page.getByRole("button", { name, exact: true });
const tab = (name: string) => page.getByRole("navigation").getByRole("link", { name });
const showsState = (state: RegExp) => page.getByRole("status").getByText(state).waitFor();

async function boxOf(locator: Locator) {
  const box = await locator.boundingBox();
  assert(box);
  return box;
}

/** Where on the screen the centre of a pixel of the frame is. */
async function placeOf(x: number, y: number): Promise<[number, number]> {
  const box = await boxOf(page.locator(".stage canvas"));
  return [box.x + ((x + 0.5) * box.width) / width, box.y + ((y + 0.5) * box.height) / height];
}

async function drag(from: [number, number], to: [number, number]) {
  await page.mouse.move(...from);
  await page.mouse.down();
  await page.mouse.move(...to, { steps: 3 });
  await page.mouse.up();
}

async function press(...keys: string[]) {
  for (const key of keys) await page.keyboard.press(key);
}

async function awaitSetting(key: string, wanted: unknown) {
  const matches = () => JSON.stringify(daemon.ask("get", key)) === JSON.stringify(wanted);
  for (let tries = 0; tries < 200 && !matches(); ++tries) await page.waitForTimeout(100);
  assert.deepEqual(daemon.ask("get", key), wanted);
}

async function downloaded(name: string) {
  const [download] = await Promise.all([page.waitForEvent("download"), button(name).click()]);
  return { name: download.suggestedFilename(), bytes: readFileSync(await download.path()) };
}

describe("the page", () => {
  before(async () => {
    browser = await chromium.launch({
      executablePath: execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
      args: ["--disable-gpu"],
    });
    page = await browser.newPage({
      viewport: { width: 1200, height: 720 },
      ignoreHTTPSErrors: true,
    });
    page.setDefaultTimeout(60_000);
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (line) => /Content.Security/.test(line.text()) && faults.push(line.text()));
    await daemon.start(rig);
    await page.goto(daemon.url);
  });
  afterEach(() => assert.deepEqual(faults.splice(0), []));
  after(async () => {
    await browser.close();
    await daemon.remove();
  });

  it("disarms the camera", async () => {
    await button("Disarm").click();
    await showsState(/Disarmed/);
    assert.equal(daemon.ask("status").cameras[0].state, "disarmed");
  });

  it("draws a region with the mouse", async () => {
    await button("Draw region").click();
    await drag(await placeOf(123, 90), await placeOf(4, 2));
    await awaitSetting("rule.motion.region", [4, 2, 120, 89]);
  });

  it("draws a mask with the keyboard", async () => {
    await button("Draw mask").press("Enter");
    await page.mouse.move(0, 0);
    await page.getByRole("application").focus();
    await press("ArrowLeft", "Enter", "Shift+ArrowRight", "ArrowDown", "Enter");
    await awaitSetting("rule.motion.ignore", [[width / 2 - 1, height / 2, 17, 2]]);
    await button("Clear masks").click();
    await awaitSetting("rule.motion.ignore", []);
  });

  it("drags a threshold", async () => {
    const line = page.getByRole("slider", { name: "motion sensitivity" });
    const { x, y, width: length } = await boxOf(line);
    await drag([x + length / 2, y + 10], [x + length / 2, y]);
    const sensitivity = Number(await line.getAttribute("aria-valuenow"));
    assert(sensitivity < 1, `a higher line is less sensitive, not ${sensitivity}`);
    await awaitSetting("rule.motion.sensitivity", sensitivity);
  });

  it("follows a change from elsewhere, and moves a threshold with the keyboard", async () => {
    daemon.ask("set", "rule.brightness={above=4000,min_pixels=2}");
    await page.getByRole("slider", { name: "brightness min_pixels" }).press("ArrowUp");
    await awaitSetting("rule.brightness.min_pixels", 3);
  });

  it("adds a rule, and removes it", async () => {
    await page.getByLabel("Kind of the new rule").selectOption("all");
    await page.getByLabel("Name of the new rule").fill("both");
    await page.getByLabel("Its members").fill("motion, brightness");
    await button("Add rule").click();
    const card = page.getByRole("region", { name: "Rule both" });
    await card.waitFor();
    assert.deepEqual(daemon.ask("get", "rule.both.of"), ["motion", "brightness"]);
    page.once("dialog", (question) => question.accept());
    await card.getByRole("button", { name: "Remove" }).click();
    await card.waitFor({ state: "detached" });
  });

  it("sees an event arrive, and steps through it", async () => {
    await button("Arm").click();
    const known = daemon.ask("events").events.length;
    const cards = page.getByRole("region", { name: "Recent events" }).getByRole("link");
    await cards.nth(known).waitFor();
    await button("Disarm").click();
    await cards.last().getByText("tile").click();

    const { frame } = daemon.ask("events").events[0];
    const moment = page.getByLabel("Moment");
    await moment.getByText("+0.000 ms").waitFor();
    await button("Next frame").click();
    await moment.getByText("+10.000 ms").waitFor();
    await page.getByRole("slider", { name: "Frame" }).press("Home");
    await moment.getByText("−100.000 ms").waitFor();
    assert.equal(
      await moment.textContent(),
      `frame ${(frame - 10).toLocaleString("en")} −100.000 ms`,
    );
  });

  it("downloads the event, and exports it", async () => {
    const { name, path, first, last } = daemon.ask("events").events[0];
    assert.deepEqual(await downloaded("Download .cine"), { name, bytes: readFileSync(path) });

    await page.getByLabel("Format").selectOption("tif");
    await button("Export").click();
    const tiff = await downloaded("Download .tif");
    const exported = join(daemon.dir, "recordings/page_downloads", tiff.name);
    assert(tiff.bytes.equals(readFileSync(exported)));
    assert.equal(camtrig("info", exported).frames, last - first + 1);
  });

  it("runs a job, shows its picture, and keeps what was typed as text", async () => {
    const markup = "<img src=x onerror=alert(1)>.png";
    await tab("jobs").click();
    await page.getByLabel("stage").selectOption("export");
    await page.getByLabel("input").fill(daemon.ask("events").events[0].name);
    await page.getByLabel("output").fill(`page_downloads/${markup}`);
    await page.getByLabel("last").fill("0");
    await button("Submit").click();
    await page.getByAltText("The job's result").waitFor();
    await page.getByRole("link").getByText(markup).waitFor();
    assert.equal(await page.locator("main img").count(), 1);
  });

  it("says why a job failed, and retries it", async () => {
    const input = join(daemon.dir, "recordings/later.pgm");
    writeFileSync(input, "P5 2 1 255\n");
    await page.getByRole("link", { name: "New job" }).click();
    await page.getByLabel("input").fill(input);
    await page.getByLabel("output").fill("page_downloads/later.tif");
    await button("Submit").click();
    await page.getByRole("alert").getByText("later.pgm").waitFor();
    writeFileSync(input, "P5 2 1 255\nab");
    await button("Retry").click();
    await button("Download .tif").waitFor();
  });

  it("shows a refusal beside its field", async () => {
    await tab("settings").click();
    const input = page.getByLabel("post", { exact: true });
    await input.fill("soon");
    await input.press("Enter");
    const field = page.locator(".field", { has: input });
    assert.match(await field.getByRole("alert").innerText(), /post.*soon/);
    await input.fill("12");
    await input.press("Enter");
    await field.getByRole("alert").waitFor({ state: "detached" });
    await awaitSetting("post", 12);
    await field.getByRole("button", { name: "Undo" }).click();
    await awaitSetting("post", 10);
  });

  it("recovers from a restart of the daemon", async () => {
    await tab("live").click();
    await daemon.stop("SIGKILL");
    await showsState(/Connection lost/);
    await daemon.start(rig.replace(`width = ${width}`, "width = 160"));
    await showsState(/Armed/);
    await page.locator(".stage canvas[width='160']").waitFor();
    await button("Disarm").click();
    await showsState(/Disarmed/);
  });

  it("gives another site's script no connection", async () => {
    const site = createServer((_, response) => response.end()).listen(0, "127.0.0.1");
    await once(site, "listening");
    await page.goto(`http://127.0.0.1:${(site.address() as AddressInfo).port}/`);
    site.close();
    const outcome = (url: string) =>
      new Promise((resolve) => {
        const socket = new WebSocket(url);
        socket.onopen = socket.onerror = ({ type }) => resolve(type);
      });
    assert.equal(await page.evaluate(outcome, `${daemon.url.replace("http", "ws")}/ws`), "error");
  });

  it("asks for a token over TLS, and only watches with the read-only one", async () => {
    const keys = join(daemon.dir, "keys");
    camtrig("credentials", keys);
    await daemon.stop("SIGTERM");
    await daemon.start(`control.credentials = "keys"\n${rig}`);
    await page.goto(daemon.url);
    await page.getByLabel("Token").fill("wrong");
    await button("Connect").click();
    await page.getByText("That token was refused.").waitFor();
    await page.getByLabel("Token").fill(readFileSync(join(keys, "read-token"), "utf8").trim());
    await button("Connect").click();
    await page.getByRole("application").waitFor();
    assert(await button("Trigger").isDisabled());
  });
});
