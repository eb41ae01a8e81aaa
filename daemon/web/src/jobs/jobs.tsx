import { Problem } from "../controls";
import { baseName, clockText } from "../format";
import { useFetched } from "../hooks";
import { linkTo } from "../store";
import { JobDetail, JobProgress } from "./job";
import { NewJob } from "./new_job";
import { askJobs, msBetweenLooks } from "./queue";

function JobList({ current }: { current: string }) {
  const { value: list, error } = useFetched(
    () => askJobs("list", { case: "list", value: {} }),
    "list",
    msBetweenLooks,
  );
  return (
    <div class="list">
      <a class="card item" href="#jobs" aria-current={current === ""}>
        <b>+ New job</b>
      </a>
      <Problem text={error} />
      {list?.jobs.map((job) => (
        <a
          key={job.id}
          class="card item"
          href={linkTo("jobs", `${job.id}`)}
          aria-current={current === `${job.id}`}
        >
          <div>
            <p>
              <b>
                {job.stage} #{job.id}
              </b>{" "}
              <JobProgress job={job} />
            </p>
            <p class="hint">
              {clockText(1000 * job.submitted)} · {baseName(job.output)}
            </p>
          </div>
        </a>
      ))}
      {list?.more && <p class="hint">“camtrig job list” shows the older ones.</p>}
    </div>
  );
}

export function Jobs({ item }: { item: string }) {
  return (
    <div class="browser">
      <JobList current={item} />
      {/^\d{1,15}$/.test(item) ? <JobDetail key={item} id={BigInt(item)} /> : <NewJob />}
    </div>
  );
}
