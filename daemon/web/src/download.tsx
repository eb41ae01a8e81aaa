import { useState } from "preact/hooks";
import { Button, Problem } from "./controls";
import { baseName } from "./format";
import { useAttempt } from "./hooks";
import { ask } from "./link";

/** The folder of recording.dir whose files can be downloaded, and are deleted after a day. */
export const downloadsFolder = "page_downloads";

const msToKeepFile = 60_000;

async function download(name: string, onProgress: (share: number) => void) {
  // The browser may keep Blobs on its disk, which it does not do for arrays.
  const parts: Blob[] = [];
  for (let offset = 0n, size = 1n; offset < size; ) {
    const chunk = await ask("chunk", { case: "download", value: { name, offset } });
    parts.push(new Blob([chunk.data as Uint8Array<ArrayBuffer>]));
    offset += BigInt(chunk.data.length);
    size = chunk.size;
    onProgress(Number(offset) / Number(size));
  }
  const href = URL.createObjectURL(new Blob(parts, { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: baseName(name) }).click();
  setTimeout(() => URL.revokeObjectURL(href), msToKeepFile);
}

export function DownloadButton({ name }: { name: string }) {
  const { attempt, isBusy, error } = useAttempt();
  const [share, setShare] = useState(0);
  return (
    <>
      <Button disabled={isBusy} onClick={() => attempt(() => download(name, setShare))}>
        {isBusy ? `${Math.floor(100 * share)}%` : "Download"} .{name.split(".").at(-1)}
      </Button>
      <Problem text={error} />
    </>
  );
}
