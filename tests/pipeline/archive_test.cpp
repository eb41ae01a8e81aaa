#include "capture/cine_archive.hpp"
#include "formats/cine_check.hpp"
#include "script.hpp"
#include "tests/support/files.hpp"

namespace camtrig::test {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::EndsWith;

std::set<std::string> names_in(const TempDir& dir) {
  std::set<std::string> names;
  for (const auto& entry : std::filesystem::directory_iterator(dir.path()))
    names.insert(entry.path().filename());
  return names;
}

class CineArchive : public testing::Test {
 protected:
  std::unique_ptr<Archive::Draft> draft_with_a_frame() {
    auto draft = archive->begin(event);
    const FrameView frame{event.trigger, pixels.data()};
    draft->append({&frame, 1});
    return draft;
  }

  const TempDir dir;
  const Script script;
  const std::vector<std::byte> pixels = script.picture(7);
  const std::unique_ptr<Archive> archive = open_cine_archive(dir.path(), script.layout, 100);
  Event event{.policy = std::make_shared<EventPolicy>(EventPolicy{.camera = "main"}),
              .trigger = {7},
              .causes = {{"spark"}},
              .frames = {7, 7}};
  const std::string name = "main_19700101T000000.000Z_f7";
};

TEST_F(CineArchive, NothingHasAFinalNameUntilItIsWhole) {
  const auto draft = draft_with_a_frame();
  EXPECT_THAT(names_in(dir), Each(EndsWith(".part")));
  draft->finish(event);
  EXPECT_THAT(names_in(dir), ElementsAre(name + ".cine", name + ".json"));
  EXPECT_EQ(check_cine(event.path).checksum, event.checksum);
}

TEST_F(CineArchive, ADraftThatIsAbandonedKeepsItsPartName) {
  draft_with_a_frame();
  EXPECT_THAT(names_in(dir), ElementsAre(EndsWith(".cine.part"), EndsWith(".event.part")));
}

TEST_F(CineArchive, ReplacesNoFileThatTookItsNameMeanwhile) {
  const auto draft = draft_with_a_frame();
  write_file(dir / (name + ".cine"), "theirs");
  write_file(dir / (name + "-2.json"), "theirs");
  draft->finish(event);
  EXPECT_EQ(event.path.filename(), name + "-3.cine");
  EXPECT_THAT((std::array{read_file(dir / (name + ".cine")), read_file(dir / (name + "-2.json"))}),
              Each("theirs"));
}

}  // namespace
}  // namespace camtrig::test
