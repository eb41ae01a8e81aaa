// The real daemon on loopback, and its command line as a second opinion on what the page did.

import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const program = process.env.CAMTRIG ?? "camtrig";

export const camtrig = (...words: string[]) =>
  JSON.parse(execFileSync(program, [...words, "--json"], { encoding: "utf8" }));

export class Daemon {
  readonly dir = mkdtempSync(join(tmpdir(), "camtrig-page-"));
  url = "";
  private server = "";
  private child?: ChildProcess;

  /** Started again, it takes the page's port again. */
  async start(settings: string) {
    const file = join(this.dir, "rig.toml");
    const web = this.url ? new URL(this.url).port : "0";
    writeFileSync(file, `control.listen = 0\ncontrol.web = ${web}\n${settings}`);
    const child = spawn(program, ["serve", file], { cwd: this.dir });
    this.child = child;
    const log = await new Promise<string>((resolve, reject) => {
      let text = "";
      child.stderr.on("data", (more) => {
        text += more;
        if (text.includes("recordings go to")) resolve(text);
      });
      child.on("close", () => reject(new Error(text)));
    });
    this.server = log.match(/listening on ([\d.:]+)/)?.[1] ?? "";
    this.url = log.match(/https?:\/\/[\d.:]+/)?.[0] ?? "";
  }

  ask(...words: string[]) {
    return camtrig(...words, "--server", this.server);
  }

  async stop(signal: NodeJS.Signals) {
    if (this.child?.kill(signal)) await once(this.child, "exit");
  }

  async remove() {
    await this.stop("SIGTERM");
    rmSync(this.dir, { recursive: true, maxRetries: 5 });
  }
}
