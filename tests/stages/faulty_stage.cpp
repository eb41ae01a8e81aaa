// A stage that writes a result, a note beside it, and then misbehaves as it is told to.

#include <csignal>
#include <fstream>
#include <thread>

#include "processing/sdk/stage.hpp"

namespace {

using namespace camtrig;

class Faulty : public stage::Stage {
 public:
  void declare(const config::Section& section) override {
    section.add("fault", fault_, config::text(), "What goes wrong.");
    section.add("files", files_, config::integer(1, 99), "Makes the output a folder of so many.");
    section.add("table", table_, config::path(), "A file to read.");
    section.add("text", text_, config::text(), "What the output holds.");
  }

  std::vector<stage::Path> check(const stage::Path& output) const override {
    return {stage::beside(output, "_note.txt")};
  }

  std::string start_gpu() override {
    text_ += " on the card";
    return "pretended";
  }

  void run(const stage::Run& run) override {
    const stage::Path note = stage::beside(run.output(), "_note.txt");
    std::ofstream(note) << "note";
    run.report_preview(note);
    if (fault_ != "silent") write(run.output());
    std::puts("chatter");
    run.progress(0.25);
    run.log("written");

    if (fault_ == "throw") throw Error("cannot finish {}", run.output().native());
    if (fault_ == "crash") std::raise(SIGSEGV);
    if (fault_ == "exit") std::_Exit(0);
    if (fault_ == "hoard") run.log(std::string(std::size_t{1} << 60, ' '));
    while (fault_ == "hang" || fault_ == "wait") {
      if (fault_ == "wait") run.progress(0.25);
      std::this_thread::sleep_for(std::chrono::milliseconds(5));
    }
  }

 private:
  void write(const stage::Path& output) const {
    if (!files_) {
      std::ofstream(output) << text_;
      return;
    }
    create_directory(output);
    for (int i = 0; i < *files_; ++i) std::ofstream(output / fmt::format("part_{:02}", i)) << text_;
  }

  std::string fault_;
  std::optional<int> files_;
  std::optional<stage::Path> table_;
  std::string text_ = "result";
};

}  // namespace

CAMTRIG_STAGE("Misbehaves", Faulty())
