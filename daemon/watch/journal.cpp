#include "daemon/watch/journal.hpp"

#include <fcntl.h>
#include <google/protobuf/util/json_util.h>
#include <sys/stat.h>

#include <fstream>
#include <map>
#include <sstream>

#include "core/error.hpp"
#include "core/file.hpp"

namespace camtrig {
namespace {

using namespace std::chrono_literals;
namespace json = google::protobuf::util;

constexpr std::uint32_t format_version = 1;
constexpr std::size_t file_bytes = 4 << 20;
constexpr int files = 10;
constexpr std::size_t most_unwritten_bytes = 64 << 20;
/// The file's time of change is the daemon's sign of life.
constexpr auto time_between_signs = 5s;

/// Nothing for a line that a crash has torn.
std::optional<v1::JournalEntry> parse(const std::string& line) {
  json::JsonParseOptions options;
  options.ignore_unknown_fields = true;
  v1::JournalEntry entry;
  if (line.empty() || !json::JsonStringToMessage(line, &entry, options).ok()) return std::nullopt;
  return entry;
}

/// What a span's beginning and end have in common, in order of time.
auto identity(const v1::JournalEntry& entry) {
  return std::tuple(entry.time(), entry.camera(), entry.kind(), entry.name());
}
using Spans = std::map<decltype(identity({})), v1::JournalEntry>;

/// A daemon that is killed cannot end its spans.
void end_at_downtimes(Spans& spans) {
  std::map<std::string, std::string> downtimes;  // Their beginnings, by their ends.
  for (const auto& [key, entry] : spans)
    if (entry.name() == downtime_name) downtimes[entry.until()] = entry.time();
  for (auto& [key, entry] : spans)
    if (const auto next = downtimes.upper_bound(entry.time());
        !entry.has_until() && next != downtimes.end())
      entry.set_until(std::max(entry.time(), next->second));
}

}  // namespace

Journal::Journal(std::filesystem::path dir) : dir_(std::move(dir)) {
  std::error_code absent;
  const auto changed = std::filesystem::last_write_time(file(0), absent);
  if (!absent) last_alive_ = std::chrono::file_clock::to_sys(changed);
}

Journal::~Journal() {
  disk_.post([this] { write(); });
}

std::filesystem::path Journal::file(int age) const {
  return dir_ / (age == 0 ? "journal.jsonl" : fmt::format("journal.{}.jsonl", age));
}

void Journal::add(v1::JournalEntry entry) {
  entry.set_version(format_version);
  json::JsonPrintOptions options;
  options.preserve_proto_field_names = options.always_print_primitive_fields = true;
  std::string line;
  if (!json::MessageToJsonString(entry, &line, options).ok()) return;
  const std::lock_guard lock(mutex_);
  if (unwritten_.size() < most_unwritten_bytes) unwritten_ += line + '\n';
  if (fault_.empty()) next_write_ = {};
}

void Journal::tend() {
  const auto now = std::chrono::steady_clock::now();
  if (now < next_write_ || disk_.waiting() > 0) return;
  next_write_ = now + time_between_signs;
  disk_.post([this] { write(); });
}

void Journal::write() {
  std::unique_lock lock(mutex_);
  const std::size_t taken = unwritten_.size();
  const std::string text = may_end_mid_line_ && taken > 0 ? '\n' + unwritten_ : unwritten_;
  lock.unlock();
  try {
    std::filesystem::create_directory(dir_);
    std::error_code absent;
    if (const auto size = std::filesystem::file_size(file(0), absent); !absent && size > file_bytes)
      for (int age = files - 1; age > 0; --age)
        std::filesystem::rename(file(age - 1), file(age), absent);
    // Linux appends whatever the offset, so daemons may share the file.
    const File journal(file(0), O_WRONLY | O_CREAT | O_APPEND);
    futimens(journal.descriptor(), nullptr);
    if (taken > 0) {
      may_end_mid_line_ = true;
      journal.write_at(0, std::as_bytes(std::span(text)));
      journal.sync();
      may_end_mid_line_ = false;
    }
    lock.lock();
    unwritten_.erase(0, taken);
    fault_.clear();
  } catch (const std::exception& error) {
    lock.lock();
    fault_ = fmt::format("alarms are not being kept on the disk: {}", error.what());
  }
}

std::string Journal::fault() const {
  const std::lock_guard lock(mutex_);
  return fault_;
}

void Journal::for_each_file(const std::function<bool(std::istream&)>& look) const {
  std::unique_lock lock(mutex_);
  std::istringstream unwritten(unwritten_);
  lock.unlock();
  look(unwritten);
  for (int age = 0; age < files; ++age)
    if (std::ifstream lines(file(age)); !look(lines)) return;
}

v1::Journal Journal::read(std::size_t most, const std::string& since,
                          const std::string& camera) const {
  Spans spans;
  const auto is_wanted = [&](const auto& span) {
    const v1::JournalEntry& entry = span.second;
    return (!entry.has_until() || entry.until() >= since) &&
           (camera.empty() || entry.camera().empty() || entry.camera() == camera);
  };
  for_each_file([&](std::istream& lines) {
    for (std::string line; std::getline(lines, line);)
      if (const auto entry = parse(line); entry && !spans[identity(*entry)].has_until())
        spans[identity(*entry)] = *entry;
    end_at_downtimes(spans);
    return std::cmp_less_equal(std::ranges::count_if(spans, is_wanted), most);
  });
  std::erase_if(spans, std::not_fn(is_wanted));
  v1::Journal journal;
  journal.set_has_earlier(spans.size() > most);
  while (spans.size() > most) spans.erase(spans.begin());
  for (auto& [key, entry] : spans) *journal.add_entries() = std::move(entry);
  return journal;
}

std::vector<v1::Event> Journal::unsaved_events() const {
  const std::string mark = v1::JournalEntry::Kind_Name(v1::JournalEntry::UNSAVED);
  Spans spans;
  for_each_file([&](std::istream& lines) {
    for (std::string line; std::getline(lines, line);) {
      if (line.find(mark) == std::string::npos) continue;
      if (const auto entry = parse(line); entry && entry->has_event())
        spans[identity(*entry)] = *entry;
    }
    return true;
  });
  std::vector<v1::Event> events;
  events.reserve(spans.size());
  for (const auto& [key, entry] : spans) events.push_back(entry.event());
  return events;
}

}  // namespace camtrig
