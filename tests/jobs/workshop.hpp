#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "processing/jobs/queue.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/files.hpp"

namespace camtrig::test {

using testing::ElementsAre;
using testing::HasSubstr;

/// Throws Error, naming `what`, unless `holds` turns true within two minutes.
void await(const std::string& what, const std::function<bool()>& holds);

/// Whether the process has ended.
bool is_gone(pid_t process);
/// The letter that ps(1) shows for it.
char state_of(pid_t process);

/// A line of the puppet stage's ledger.
struct Start {
  pid_t process = 0;
  std::string output;
  std::string company;  ///< "alone" or "together".
};

/// Folders for jobs of the puppet stage: `data` is a root, and holds the file `in`.
class Workshop : public testing::Test {
 protected:
  Workshop();

  std::string gated() const { return "gate=" + (dir / "gate").native(); }
  void open_gate() const { write_file(dir / "gate", ""); }
  std::string in_ledger() const { return "ledger=" + (dir / "ledger").native(); }
  std::vector<Start> starts() const;
  /// Waits for the ledger's line `number`, from 1.
  Start await_start(std::size_t number) const;

  TempDir dir;
  std::filesystem::path data = dir / "data";
  std::filesystem::path recordings = dir / "recordings";
  jobs::Setup setup;
};

/// The same, with a queue in this process.
class QueueWorkshop : public Workshop {
 protected:
  /// Made from `setup` when it is first asked for.
  jobs::Queue& queue();
  void close() { queue_.reset(); }
  /// Tells the queue of a changed `setup`.
  void apply() { queue().change(std::make_shared<jobs::Plan>(setup)); }

  /// From `in` to `output`, both in `data`.
  jobs::Submission puppet(const std::string& output,
                          const std::vector<std::string>& settings = {}) const;
  jobs::JobId submit(const std::string& output, const std::vector<std::string>& settings = {});
  jobs::Job await_end(jobs::JobId id);
  /// What a job's stage reported, as JSON text.
  std::string reported(jobs::JobId id, const std::string& key);

 private:
  std::optional<jobs::Queue> queue_;
};

}  // namespace camtrig::test
