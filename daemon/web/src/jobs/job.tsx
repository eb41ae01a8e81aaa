import { useEffect, useState } from "preact/hooks";
import { type Job, Job_State } from "proto/jobs";
import { Button, Facts, Problem } from "../controls";
import { DownloadButton, downloadsFolder } from "../download";
import { baseName, clockText, rounded } from "../format";
import { useAttempt, useFetched } from "../hooks";
import { mayOperate } from "../store";
import { askJobs, isActive, msBetweenLooks, useJob } from "./queue";

const logBytesShown = 64_000n;

export function JobProgress({ job }: { job: Job }) {
  const state = Job_State[job.state].toLowerCase();
  if (job.state === Job_State.RUNNING) return <progress value={job.progress} aria-label={state} />;
  return (
    <span class={`tag ${state}`} title={job.note}>
      {state}
    </span>
  );
}

export function ResultButton({ job }: { job: Job }) {
  const name = `${downloadsFolder}/${baseName(job.output)}`;
  const isOneFile = job.output.endsWith(`/${name}`) && name.includes(".");
  return job.state === Job_State.DONE && isOneFile ? <DownloadButton name={name} /> : null;
}

function ResultPicture({ id }: { id: bigint }) {
  const { value } = useFetched(
    () => askJobs("preview", { case: "preview", value: { id } }),
    `${id}`,
  );
  const [url, setUrl] = useState<string>();
  useEffect(() => {
    if (!value) return;
    const png = new Blob([value.png as Uint8Array<ArrayBuffer>], { type: "image/png" });
    const made = URL.createObjectURL(png);
    setUrl(made);
    return () => URL.revokeObjectURL(made);
  }, [value]);
  return url ? <img class="result" src={url} alt="The job's result" /> : null;
}

function Log({ job }: { job: Job }) {
  const { value } = useFetched(
    () => askJobs("log", { case: "log", value: { id: job.id, offset: -logBytesShown } }),
    `${job.state}`,
    isActive(job) ? msBetweenLooks : undefined,
  );
  return value?.text.length ? <pre class="log">{new TextDecoder().decode(value.text)}</pre> : null;
}

export function JobDetail({ id }: { id: bigint }) {
  const { value: job, error: whyNot } = useJob(id);
  const { attempt, error } = useAttempt();
  if (!job) return <p class="empty">{whyNot}</p>;
  const command = isActive(job) ? "cancel" : "retry";
  return (
    <section class="card aside" aria-label={`Job ${id}`}>
      <div class="row">
        <h2>
          {job.stage} #{id}
        </h2>
        <JobProgress job={job} />
        <span class="end" />
        <ResultButton job={job} />
        {job.state !== Job_State.DONE && (
          <Button
            disabled={!mayOperate.value}
            onClick={() => attempt(() => askJobs("job", { case: command, value: { id } }))}
          >
            {command === "cancel" ? "Cancel" : "Retry"}
          </Button>
        )}
      </div>
      <Problem text={error || job.error} />
      <Facts
        of={{
          Note: job.note,
          Input: job.input,
          Output: job.output,
          Settings: job.settings.join("\n"),
          Submitted: clockText(1000 * job.submitted),
          Took: job.started && job.finished ? `${rounded(job.finished - job.started)} s` : "",
        }}
      />
      {job.state === Job_State.DONE && <ResultPicture id={id} />}
      <Log job={job} />
    </section>
  );
}
