#include "daemon/settings/change_file.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/files.hpp"

namespace camtrig::test {
namespace {

using testing::HasSubstr;
using Words = std::vector<std::string>;

SettingsBook book_of(const Words& given) { return SettingsBook({.assignments = given}); }

SettingsBook edited(const SettingsBook& book, const SettingsBook::Edit& edit) {
  std::set<std::string> touched;
  return book.edited(edit, touched);
}

config::Values values_in(const SettingsBook& book) {
  Settings settings = book.settings();
  return config::values_of(settings.schema());
}

Words rules_in(const SettingsBook& book) {
  Words names;
  for (const RuleSettings& rule : book.settings().cameras.front().rules) names.push_back(rule.name);
  return names;
}

TEST(Book, AgreesWithThreePlainLayersAlsoOnceSavedAndRead) {
  const Words keys{"pre", "post", "learn", "rule.brightness.min_pixels", "rule.brightness.holdoff"};
  const TempDir dir;
  expect_property([&] {
    const auto assignments = [](const std::map<std::string, int>& layer) {
      Words words{"rule.brightness.above=9"};
      for (const auto& [key, value] : layer) words.push_back(fmt::format("{}={}", key, value));
      return words;
    };
    std::map<std::string, int> given;
    for (int i = pick(0, 4); i > 0; --i) given[*rc::gen::elementOf(keys)] = pick(1, 99);
    std::map<std::string, int> expected = given;
    SettingsBook book = book_of(assignments(given));
    for (int i = pick(1, 8); i > 0; --i) {
      const std::string key = *rc::gen::elementOf(keys);
      const int action = pick(0, 3);
      expected.erase(key);
      if (action == 0 && given.contains(key)) expected[key] = given[key];
      if (action == 0) book = edited(book, {.unset = {key}});
      if (action == 1) book = edited(book, {.remove = {key}});
      if (action > 1)
        book = edited(book, {.assign = {fmt::format("{}={}", key, expected[key] = pick(1, 99))}});
    }
    const config::Values plain = values_in(book_of(assignments(expected)));
    RC_ASSERT(values_in(book) == plain);
    write_changes(dir.path(), "main", book.changes());
    RC_ASSERT(values_in(book_of(assignments(given)).with(read_changes(dir.path(), "main"))) ==
              plain);
  });
}

TEST(Book, AChangeLapsesWithTheValueThatItReplaced) {
  const auto changes =
      edited(book_of({"pre=1", "post=1"}), {.assign = {"pre=5", "post=5", "learn=50"}}).changes();
  EXPECT_EQ(values_in(book_of({"pre=2", "post=1", "learn=9"}).with(changes)),
            values_in(book_of({"pre=2", "post=5", "learn=9"})));
  EXPECT_EQ(values_in(book_of({}).with(changes)), values_in(book_of({"learn=50"})));
}

TEST(Book, AChangeGoesWithItsRuleOrItsRulesKind) {
  const auto changes =
      edited(book_of({"rule.a={kind='brightness',above=9}"}), {.assign = {"rule.a.relative=true"}})
          .changes();
  EXPECT_THAT(book_of({}).with(changes).changes(), testing::IsEmpty());
  EXPECT_THAT(book_of({"rule.a.kind='histogram'"}).with(changes).changes(), testing::IsEmpty());
  EXPECT_EQ(book_of({"rule.a={kind='brightness',above=10}"}).with(changes).changes().size(), 1);
}

TEST(Book, WhatTookARemovedKeysPlaceLapsesWithTheRemoval) {
  const auto changes =
      edited(book_of({"rule.brightness.above=250"}),
             {.remove = {"rule.brightness.above"}, .assign = {"rule.brightness.below=2"}})
          .changes();
  EXPECT_THAT(book_of({"rule.brightness.above=245"}).with(changes).changes(), testing::IsEmpty());
}

TEST(Book, AddsRemovesAndReplacesRules) {
  SettingsBook book =
      edited(book_of({}), {.assign = {"rule.a={kind='brightness',above=9}", "rule.uniformity={}"}});
  EXPECT_EQ(rules_in(book), (Words{"motion", "a", "uniformity"}));
  book = edited(book, {.remove = {"rule.motion"}, .assign = {"rule.a.kind=brightness"}});
  EXPECT_EQ(rules_in(book), (Words{"a", "uniformity"}));
  book = edited(book, {.remove = {"rule.a"}, .assign = {"rule.a.kind=histogram"}});
  EXPECT_TRUE(values_in(book).contains("camera.main.rule.a.bins"));
  EXPECT_EQ(rules_in(edited(book, {.unset = {"rule"}})), Words{"motion"});
  EXPECT_THAT(error_of<UsageError>([&] { edited(book, {.unset = {"rule.a.binz"}}); }),
              HasSubstr("the nearest is camera.main.rule.a.bins"));
}

TEST(Book, KeepsTheSocketFromCommandsDirectoriesWiringAndOtherFiles) {
  const TempDir dir;
  std::filesystem::create_directory(dir / "out");
  std::filesystem::create_directory_symlink(dir.path(), dir / "out/link");
  std::filesystem::create_symlink(dir / "later", dir / "out/dangling");
  const SettingsBook book = book_of({"recording.dir=" + (dir / "out").string()});
  for (const char* assignment :
       {"recording.dir=x", "recording={dir='x'}", "hooks.on_alarm=['x']", "control.listen=1",
        "output.udp=9", "camera={main={input={udp=9}}}", "source=file:secret",
        "source=file:out/../secret", "source=file:out/link/secret", "source=file:outside/secret",
        "source=file:out/absent/../link/secret", "source=file:out/dangling",
        "rule.laser.reference=secret"})
    EXPECT_NE(
        error_of<Forbidden>([&] { edited(book, {.assign = {assignment}, .base = dir.path()}); }),
        "")
        << assignment;
  EXPECT_NE(error_of<Forbidden>([&] { edited(book, {.remove = {"control"}}); }), "");
  EXPECT_NE(error_of<Forbidden>([&] { book.with({{"hooks.on_event", "['x']"}}); }), "");
  const SettingsBook inside =
      edited(book, {.assign = {"source=file:out/a.cine"}, .base = dir.path()});
  EXPECT_EQ(inside.settings().cameras.front().source.file(), dir / "out/a.cine");
}

TEST(Book, ReadsVersionOneOfItsFileAndRefusesALaterOne) {
  const TempDir dir;
  const std::string changes =
      R"("changes": [{"key": "camera.main.pre", "replaced": "camera.main.pre=1;", "who": "", "time": "", "value": "\"2s\""}]})";
  write_file(dir / "main.changes", R"({"version": 1, )" + changes);
  EXPECT_EQ(values_in(book_of({"pre=1"}).with(read_changes(dir.path(), "main"))),
            values_in(book_of({"pre=2s"})));
  write_file(dir / "main.changes", R"({"version": 2, )" + changes);
  EXPECT_THAT(error_of([&] { read_changes(dir.path(), "main"); }), HasSubstr("upgrade"));
}

}  // namespace
}  // namespace camtrig::test
