#include "daemon/jobs/messages.hpp"

#include "daemon/control/call.hpp"

namespace camtrig::jobs {
namespace {

using control::valid_utf8;

constexpr int longest_list = 1000;

// The protocol's states count from 1, in the same order.
v1::Job::State to_wire(State state) { return v1::Job::State(static_cast<int>(state) + 1); }
State from_wire(v1::Job::State state) { return static_cast<State>(state - 1); }

void fill_briefly(v1::Job& into, const Job& job) {
  into.set_id(job.id);
  into.set_state(to_wire(job.state));
  into.set_progress(job.progress);
  into.set_error(valid_utf8(job.error));
  into.set_note(valid_utf8(job.note));
  into.set_stage(valid_utf8(job.task.stage));
  into.set_input(valid_utf8(job.task.input));
  into.set_output(valid_utf8(job.task.output));
  into.set_backend(job.task.backend);
  into.set_force(job.task.force);
  into.set_priority(job.priority);
  into.set_time_limit_s(job.limits.seconds);
  into.set_memory_limit_bytes(job.limits.bytes);
  into.set_after(job.after);
  into.set_chain(valid_utf8(job.chain));
  into.set_attempts(job.attempts);
  into.set_submitted(job.submitted);
  into.set_started(job.started);
  into.set_finished(job.finished);
}

void fill(v1::Job& into, const Job& job) {
  fill_briefly(into, job);
  into.set_result_json(valid_utf8(job.result));
  for (const std::string& setting : job.task.settings) into.add_settings(valid_utf8(setting));
}

void fill(v1::Stage& into, const StageDescription& stage) {
  into.set_name(stage.name);
  into.set_summary(stage.summary);
  into.set_has_gpu(stage.has_gpu);
  into.set_error(stage.error);
  for (const StageDescription::Setting& setting : stage.settings) {
    v1::Stage::Setting& added = *into.add_settings();
    added.set_key(setting.key);
    added.set_accepts(setting.accepts);
    added.set_help(setting.help);
    added.set_default_json(setting.default_json);
    added.set_is_path(setting.is_path);
  }
}

Submission submission_from(const v1::SubmitJob& request) {
  Submission submission{.task = {.stage = request.stage(),
                                 .input = request.input(),
                                 .output = request.output(),
                                 .force = request.force()},
                        .priority = request.priority(),
                        .limits = {request.time_limit_s(), request.memory_limit_bytes()},
                        .after = request.after()};
  if (!request.backend().empty()) submission.task.backend = request.backend();
  for (const v1::SubmitJob::Setting& setting : request.settings())
    submission.settings.push_back({setting.assignment(), setting.base()});
  return submission;
}

void list(Queue& queue, const v1::ListJobs& request, v1::JobList& into) {
  if (!v1::Job::State_IsValid(request.state())) throw UsageError("there is no such state of a job");
  JobFilter filter{.before = request.before()};
  if (request.limit() > 0) filter.limit = std::min(request.limit(), longest_list);
  if (request.state() != v1::Job::STATE_UNSPECIFIED) filter.state = from_wire(request.state());
  // One more than is wanted tells whether there are more.
  const int wanted = filter.limit++;
  for (const Job& job : queue.list(filter))
    if (into.jobs_size() < wanted)
      fill_briefly(*into.add_jobs(), job);
    else
      into.set_more(true);
}

}  // namespace

v1::JobReply answer(Queue& queue, const v1::JobRequest& request) {
  using enum v1::JobRequest::KindCase;
  v1::JobReply reply;
  switch (request.kind_case()) {
    case kSubmit:
      fill(*reply.mutable_job(), queue.submit(submission_from(request.submit())));
      break;
    case kList: list(queue, request.list(), *reply.mutable_list()); break;
    case kShow: fill(*reply.mutable_job(), queue.find(request.show().id())); break;
    case kCancel: fill(*reply.mutable_job(), queue.cancel(request.cancel().id())); break;
    case kRetry: {
      const v1::RetryJob& retry = request.retry();
      fill(*reply.mutable_job(),
           queue.retry(retry.id(), {retry.time_limit_s(), retry.memory_limit_bytes()},
                       retry.force()));
      break;
    }
    case kLog: {
      const LogPart part = queue.log(request.log().id(), request.log().offset());
      reply.mutable_log()->set_text(part.text);
      reply.mutable_log()->set_next_offset(part.next_offset);
      break;
    }
    case kStages:
      for (v1::StageList& all = *reply.mutable_stages();
           const StageDescription& stage : describe_stages(queue.plan()->setup))
        fill(*all.add_stages(), stage);
      break;
    case kPreview: reply.mutable_preview()->set_png(queue.preview(request.preview().id())); break;
    case KIND_NOT_SET:
      throw control::Refusal(v1::Error::UNSUPPORTED_VERSION,
                             "this server does not know that kind of job request");
  }
  return reply;
}

}  // namespace camtrig::jobs
