#include "processing/jobs/attempt.hpp"

#include <fcntl.h>

#include <fstream>

#include "core/error.hpp"
#include "core/file.hpp"
#include "processing/jobs/words.hpp"

namespace camtrig::jobs {
namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;

/// The first word of each file, since camtrig may be upgraded while a job runs.
constexpr const char* format = "camtrig attempt 1";

void write_words(const fs::path& path, Words words) {
  words.insert(words.begin(), format);
  const std::string bytes = join_words(words);
  const File draft(fs::path(path) += ".part", O_WRONLY | O_CREAT | O_TRUNC);
  draft.write_at(0, std::as_bytes(std::span(bytes)));
  draft.sync();
  fs::rename(draft.path(), path);
}

/// Empty unless the file is there and of our format.
Words read_words(const fs::path& path) {
  const Words words = split_words(read_part(path, 0, 16 << 20));
  if (words.empty() || words.front() != format) return {};
  return {words.begin() + 1, words.end()};
}

}  // namespace

Attempt::Attempt(const fs::path& queue_dir, const Job& job)
    : folder_(job_folder(queue_dir, job.id) / std::to_string(job.attempts)) {}

void Attempt::give(const Order& order) const {
  fs::remove_all(folder_);
  fs::create_directories(folder_);
  Words words{fmt::format("{}", order.limits.seconds), std::to_string(order.limits.bytes),
              std::to_string(order.memory_shares), order.gives_way ? "gives way" : ""};
  words.insert(words.end(), order.command.begin(), order.command.end());
  write_words(folder_ / "order", words);
}

void Attempt::withdraw() const { fs::remove(folder_ / "order"); }

bool Attempt::is_wanted() const { return fs::exists(folder_ / "order"); }

Order Attempt::order() const {
  const Words words = read_words(folder_ / "order");
  if (words.size() < 5) throw Error("{} holds no order for this camtrig", folder_.native());
  return {.command = {words.begin() + 4, words.end()},
          .limits = {.seconds = std::stod(words[0]), .bytes = std::stoll(words[1])},
          .memory_shares = std::stoi(words[2]),
          .gives_way = !words[3].empty()};
}

double Attempt::progress() const {
  double done = 0;
  std::ifstream(progress_file()) >> done;
  return done;
}

void Attempt::end(const Ending& ending) const {
  write_words(folder_ / "ending", {ending.is_done ? "done" : "failed", ending.text});
}

std::optional<Ending> Attempt::ending() const {
  const Words words = read_words(folder_ / "ending");
  if (words.size() < 2) return std::nullopt;
  return Ending{words[0] == "done", words[1]};
}

std::string read_part(const fs::path& file, std::uint64_t offset, std::size_t count) {
  std::error_code absent;
  const std::uint64_t size = fs::file_size(file, absent);
  if (absent || offset >= size) return "";
  std::string text(std::min(count, size - offset), '\0');
  text.resize(File(file, O_RDONLY).read_at(offset, std::as_writable_bytes(std::span(text))));
  return text;
}

}  // namespace camtrig::jobs
