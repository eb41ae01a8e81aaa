import { useState } from "preact/hooks";
import type { Event } from "proto/control";
import { Button, Form, Problem } from "../controls";
import { downloadsFolder } from "../download";
import { useAttempt } from "../hooks";
import { JobProgress, ResultButton } from "../jobs/job";
import { askJobs, useJob } from "../jobs/queue";
import { mayOperate } from "../store";

const formats = {
  mp4: "MP4, to show",
  tif: "TIFF stack",
  h5: "HDF5",
  mkv: "MKV, lossless",
};

function Outcome({ id }: { id: bigint }) {
  const job = useJob(id).value;
  if (!job) return null;
  return (
    <>
      <JobProgress job={job} />
      <ResultButton job={job} />
      <Problem text={job.error} />
    </>
  );
}

export function Export({ event }: { event: Event }) {
  const { attempt, isBusy, error } = useAttempt();
  const [id, setId] = useState<bigint>();
  const submit = async (format: string) => {
    const output = `${downloadsFolder}/${event.name.replace(/cine$/, format)}`;
    // All that it can replace is an earlier export of the same recording.
    const value = { stage: "export", input: event.path, output, force: true };
    setId((await askJobs("job", { case: "submit", value })).id);
  };
  return (
    <Form class="row" onSend={(entered) => attempt(() => submit(entered("format")))}>
      <select name="format" aria-label="Format">
        {Object.entries(formats).map(([extension, name]) => (
          <option key={extension} value={extension}>
            {name}
          </option>
        ))}
      </select>
      <Button type="submit" disabled={isBusy || !mayOperate.value}>
        Export
      </Button>
      {id !== undefined && <Outcome key={id} id={id} />}
      <Problem text={error} />
    </Form>
  );
}
