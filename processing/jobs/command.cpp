#include "processing/jobs/command.hpp"

#include <sys/mman.h>

#include <boost/algorithm/string/trim.hpp>

#include "core/error.hpp"
#include "formats/child_process.hpp"
#include "processing/jobs/attempt.hpp"
#include "processing/jobs/processes.hpp"

namespace camtrig::jobs {
namespace {

using namespace std::chrono_literals;

constexpr auto patience = 30s;
constexpr std::int64_t most_memory = 1 << 30;
constexpr std::size_t most_output = 16 << 20;
constexpr std::size_t longest_complaint = 2000;

std::vector<std::string> without(const std::vector<std::string>& variables,
                                 std::vector<std::string> command) {
  if (variables.empty()) return command;
  for (const std::string& name : variables) command.insert(command.begin(), "--unset=" + name);
  command.insert(command.begin(), "env");
  return command;
}

}  // namespace

Printout::Printout() : memory_(memfd_create("output", MFD_CLOEXEC)) {
  if (descriptor() < 0) throw Error("cannot keep a program's output: {}", errno_text());
}

std::string Printout::text(std::size_t count) const {
  return read_part(fmt::format("/proc/self/fd/{}", descriptor()), 0, count);
}

std::string output_of(const std::vector<std::string>& command,
                      const std::vector<std::string>& withheld) {
  const std::string name = fmt::format(
      "`{} {:.100}`", std::filesystem::path(command.at(0)).filename().native(), command.at(1));
  const Printout output;
  std::optional<ChildProcess> child;
  try {
    child.emplace(without(withheld, command), ChildOptions{.output = output.descriptor()});
  } catch (const std::system_error& error) {
    throw Error("cannot run {}: {}", name, error.code().message());
  }
  const auto deadline = std::chrono::steady_clock::now() + patience;
  while (!child->ends_within(50ms)) {
    if (std::chrono::steady_clock::now() > deadline)
      throw Error("{} gave no answer in {} s", name, patience.count());
    if (memory_of(descendants(child->id())) > most_memory)
      throw Error("{} took over 1 GB of memory, and was stopped", name);
  }
  if (child->wait()) return output.text(most_output);
  const std::string complaint = complaint_in(child->messages());
  if (complaint.empty()) throw Error("{} {}", name, child->ending());
  if (child->status() == 2) throw UsageError("{}", complaint);
  throw Error("{}", complaint);
}

std::string complaint_in(std::string_view errors) {
  constexpr std::string_view mark = "camtrig: ";
  const std::size_t ours = errors.rfind(mark);
  const std::size_t start = ours != std::string_view::npos
                                ? ours + mark.size()
                                : errors.size() - std::min(errors.size(), longest_complaint);
  return boost::trim_copy(std::string(errors.substr(start, longest_complaint)));
}

}  // namespace camtrig::jobs
