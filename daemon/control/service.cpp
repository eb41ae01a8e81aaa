#include "daemon/control/service.hpp"

#include <fmt/format.h>
#include <spdlog/spdlog.h>

#include "capture/sidecar.hpp"
#include "daemon/control/messages.hpp"
#include "daemon/control/pictures.hpp"
#include "daemon/control/setting_list.hpp"

namespace camtrig::control {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t most_waiting_pictures = 32;

constexpr auto time_between_sweeps = 1min;
// How long the page's downloads are kept.
constexpr std::chrono::minutes usual_life = 24h;
constexpr std::chrono::minutes life_on_a_full_disk = 10min;

void answer_applied(v1::Reply& reply, const std::vector<Applied>& applied) {
  for (const auto& [name, from_frame, gap] : applied) {
    v1::Applied::Camera& camera = *reply.mutable_applied()->add_cameras();
    camera.set_name(name);
    camera.set_from_frame(from_frame);
    if (gap) camera.set_gap_seconds(*gap);
  }
  reply.mutable_applied()->set_from_frame(applied.front().from_frame);
}

void answer_on(TaskQueue& worker, const Call& call, Work work) {
  worker.post([call, work = std::move(work)] {
    if (!call.peer->is_gone())
      call.answer_with([&](v1::Reply& reply) { work(call.request, reply); });
  });
}

}  // namespace

Service::Service(Rig& rig, Tuner& tuner, const Journal& journal, SharedAlarms shared_alarms)
    : rig_(rig),
      tuner_(tuner),
      journal_(journal),
      shared_alarms_(std::move(shared_alarms)),
      started_(utc_text(std::chrono::system_clock::now())),
      library_(rig.store().dirs()) {}

void Service::handle(const Call& call) {
  try {
    if (stopping_ && !only_reads(call.request))
      throw Refusal(v1::Error::UNAVAILABLE, "the daemon is stopping");
    // The list may name a camera of an earlier run.
    if (!call.request.has_events()) cameras_for(call);
    dispatch(call);
  } catch (const std::exception&) {
    call.fail();
  }
}

void Service::dispatch(const Call& call) {
  using enum v1::Request::KindCase;
  v1::Reply reply;
  switch (call.request.kind_case()) {
    case kStatus: *reply.mutable_status() = status_for(call); break;
    case kGet:
      *reply.mutable_settings() = current_settings(call.request, tuner_.book(), rig_);
      break;
    case kSchema: *reply.mutable_settings() = all_settings(); break;
    case kSubscribe:
      subscriptions_.add(call);
      reply.mutable_done();
      break;
    case kAcknowledge:
      for (Camera* camera : cameras_for(call)) {
        camera->acknowledge();
        spdlog::info("{}: alarms acknowledged by {}", camera->name(), call.who());
      }
      reply.mutable_done();
      break;
    case kSet: return changes_.push_back(call);
    case kArm: return command(call, "armed", [](Camera& camera) { return camera.set_armed(true); });
    case kDisarm:
      return command(call, "disarmed", [](Camera& camera) { return camera.set_armed(false); });
    case kRelearn: return command(call, "told to relearn", &Camera::relearn);
    case kTrigger: return Takes::trigger(call, camera_for(call));
    case kRecord: return takes_.record(call, camera_for(call));
    case kSnapshot:
    case kPreview:
    case kHistogram: return paint(call);
    case kFrame:
      return answer_on(librarian_, call, [this](const v1::Request& request, v1::Reply& to) {
        *to.mutable_picture() = library_.read_frame(request.frame());
      });
    case kEvents:
      return answer_on(librarian_, call, [this](const v1::Request& request, v1::Reply& to) {
        *to.mutable_events() =
            library_.list(request.events(), request.camera(), journal_.unsaved_events());
      });
    case kDownload:
      return answer_on(librarian_, call, [this](const v1::Request& request, v1::Reply& to) {
        *to.mutable_chunk() = library_.download(request.download());
      });
    case kJournal:
      return answer_on(librarian_, call, [this](const v1::Request& request, v1::Reply& to) {
        *to.mutable_journal() = journal_.read(how_many(request.journal().last()),
                                              request.journal().since(), request.camera());
      });
    default:
      throw Refusal(v1::Error::UNSUPPORTED_VERSION, "this server does not serve that request");
  }
  call.answer(std::move(reply));
}

void Service::command(const Call& call, const char* done, const Order& order) {
  const std::vector<Camera*> cameras = cameras_for(call);
  for (const Camera* camera : cameras) camera->require_responsive();
  std::vector<std::pair<std::string, std::shared_future<FrameNumber>>> answers;
  answers.reserve(cameras.size());
  for (Camera* camera : cameras) answers.emplace_back(camera->name(), order(*camera));
  waiter_.post([call, done, answers] {
    call.answer_with([&](v1::Reply& reply) {
      std::vector<Applied> applied;
      for (const auto& [camera, frame] : answers) {
        applied.push_back({camera, frame.get()});
        spdlog::info("{}: from frame {}, {} by {}", camera, frame.get(), done, call.who());
      }
      answer_applied(reply, applied);
    });
  });
}

void Service::paint(const Call& call) {
  const Camera& camera = camera_for(call);
  Session& session = camera.session();
  TaskQueue& painter = session.painter();
  if (painter.waiting() >= most_waiting_pictures)
    throw Unavailable("too many pictures are being made: ask again");
  if (call.request.has_preview()) return answer_on(painter, call, previews_.preview(camera));
  if (call.request.has_histogram())
    return answer_on(painter, call, previews_.histogram(camera, call.request.histogram().rule()));
  answer_on(painter, call, [&session](const v1::Request& request, v1::Reply& reply) {
    *reply.mutable_picture() = picture_message(*require_newest_frame(session), request.snapshot());
  });
}

bool Service::change_settings(const Idle& idle) {
  if (changes_.empty()) return false;
  const Call call = std::move(changes_.front());
  changes_.pop_front();
  call.answer_with([&](v1::Reply& reply) {
    const v1::Set& set = call.request.set();
    const auto list = [](const auto& items) {
      return std::vector<std::string>(items.begin(), items.end());
    };
    answer_applied(reply, tuner_.edit({list(set.unset()), list(set.remove()), list(set.assign()),
                                       set.base(), call.request.camera(), call.who()},
                                      idle));
  });
  return true;
}

void Service::note_stop() {
  stopping_ = true;
  for (const Call& call : std::exchange(changes_, {})) handle(call);
}

void Service::tend() {
  subscriptions_.tend(rig_, [this](const Call& call) { return status_for(call); });
  const auto now = std::chrono::steady_clock::now();
  if (now < next_sweep_) return;
  next_sweep_ = now + time_between_sweeps;
  const bool is_full = rig_.store().alarms().contains("disk_low");
  librarian_.post([this, life = is_full ? life_on_a_full_disk : usual_life] {
    library_.sweep_downloads(life);
  });
}

void Service::note_event(const Event& event) {
  const v1::Event message = event_message(event);
  takes_.note_event(event, message);
  subscriptions_.note_event(message);
}

v1::Status Service::status(const std::string& camera) const {
  v1::Status status;
  const std::map<std::string, std::string> shared = shared_alarms_();
  for (const Camera& known : rig_.cameras())
    if (camera.empty() || camera == known.name())
      *status.add_cameras() = camera_message(known, shared);
  status.set_version(CAMTRIG_VERSION);
  status.set_started(started_);
  status.set_recording_dir(valid_utf8(std::filesystem::absolute(rig_.store().settings().dir)));
  status.set_disk_free_bytes(static_cast<std::int64_t>(rig_.store().free_bytes()));
  return status;
}

v1::Status Service::status_for(const Call& call) const {
  v1::Status own = status(call.request.camera());
  own.set_read_only(call.rights != Rights::operate);
  return own;
}

std::vector<Camera*> Service::cameras_for(const Call& call) const {
  const std::string& name = call.request.camera();
  std::vector<Camera*> cameras;
  for (Camera& camera : rig_.cameras())
    if (name.empty() || name == camera.name()) cameras.push_back(&camera);
  if (cameras.empty())
    throw Refusal(v1::Error::NOT_FOUND, "there is no camera {:.200}, only {}", name,
                  fmt::join(tuner_.book().settings().camera_names(), ", "));
  return cameras;
}

Camera& Service::camera_for(const Call& call) const {
  const std::vector<Camera*> cameras = cameras_for(call);
  if (cameras.size() > 1)
    throw UsageError("there are several cameras: choose one, as in --camera {}",
                     cameras.front()->name());
  return *cameras.front();
}

}  // namespace camtrig::control
