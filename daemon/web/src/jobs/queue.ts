import type { MessageInitShape } from "@bufbuild/protobuf";
import { type Job, Job_State, type JobReply, type JobRequestSchema } from "proto/jobs";
import { useFetched } from "../hooks";
import { ask } from "../link";

type Question = MessageInitShape<typeof JobRequestSchema>["kind"];
type Answers = { [Kind in JobReply["kind"] as Kind["case"] & string]: Kind["value"] };

export const msBetweenLooks = 500;

export async function askJobs<Case extends keyof Answers>(_expected: Case, kind: Question) {
  const reply = await ask("job", { case: "job", value: { kind } });
  return reply.kind.value as Answers[Case];
}

export const useJob = (id: bigint) =>
  useFetched(() => askJobs("job", { case: "show", value: { id } }), `${id}`, msBetweenLooks);

export const isActive = ({ state }: Job) =>
  state === Job_State.QUEUED || state === Job_State.RUNNING;
