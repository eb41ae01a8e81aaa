#include <boost/locale/encoding_utf.hpp>

#include "config/codec.hpp"
#include "config/value_json.hpp"
#include "tests/support/checks.hpp"

namespace camtrig::test {
namespace {

using namespace config;

template <class T>
std::optional<T> typed(const Codec<T>& codec, const std::string& text) {
  return codec.read(parse_assignment("key=" + text).at(0));
}

template <class T>
bool survives_writing(const Codec<T>& codec, const T& value) {
  return typed(codec, to_text(codec.write(value))) == value;
}

TEST(Amount, CountsFramesInEachUnit) {
  const std::vector<std::pair<std::string, int>> cases{
      {"12", 12},     {"12 frames", 12}, {"0.07s", 7},    {"11 ms", 2},
      {"1µs", 1},     {"2min", 12000},   {"1.9kB", 1},    {"4gb", 4000000},
      {"1MiB", 1048}, {"1 frame", 1},    {"0.5 sec", 50}, {"1μs", 1}};
  for (const auto& [text, frames] : cases)
    EXPECT_EQ(parse_amount(text).value_or(Amount{}).frames(100, 1000), frames) << text;
}

TEST(Amount, RefusesWhatIsAmbiguousOrAbsurd) {
  for (const char* text :
       {"", "s", "-1", "0.5", "0,5s", "nan", "infs", "1e999s", "5 m", "1s2", "2.0", "2.000"})
    EXPECT_FALSE(parse_amount(text)) << text;
}

TEST(Amount, ATimeIsCoveredByTheFewestFrames) {
  expect_property([] {
    const auto milliseconds = pick<std::int64_t>(0, 100'000);
    const auto fps = pick<std::int64_t>(1, 100'000);
    const Amount time = parse_amount(fmt::format("{}ms", milliseconds)).value_or(Amount{});
    RC_ASSERT(time.frames(static_cast<double>(fps)) == (milliseconds * fps + 999) / 1000);
  });
}

TEST(Codec, ReadsWhatItWrites) {
  expect_property([] {
    const int whole = pick(0, 1000);
    RC_ASSERT(survives_writing(integer(0, 1000), whole));
    RC_ASSERT(survives_writing(number(0, 1000), whole / 7.0));
    RC_ASSERT(survives_writing(region(), Region{whole, pick(0, 99), pick(1, 99), pick(1, 99)}));
    RC_ASSERT(survives_writing(length(), Amount{whole * 1.0}));
    RC_ASSERT(survives_writing(length(), seconds(whole / 8.0)));
    RC_ASSERT(survives_writing(length_or_size(), Amount{whole * 125e6, Amount::Unit::bytes}));
  });
}

TEST(Codec, KeepsToItsRange) {
  expect_property([] {
    const int given = pick(-20, 20);
    RC_ASSERT(typed(integer(-3, 9), std::to_string(given)).has_value() ==
              (given >= -3 && given <= 9));
  });
}

TEST(Codec, RefusesAnotherType) {
  EXPECT_FALSE(typed(integer(0, 9), "1.5"));
  EXPECT_FALSE(typed(number(0, 9), "nan"));
  EXPECT_FALSE(typed(flag(), "1"));
  EXPECT_FALSE(typed(length(), "4GB"));
  EXPECT_FALSE(typed(region(), "[0, 0, 5]"));
  EXPECT_FALSE(typed(region(), "[0, 0, 5, 0]"));
  EXPECT_FALSE(typed(path(), ""));
  EXPECT_FALSE(typed(choice_index({"up", "down"}), "left"));
}

TEST(Codec, TakesAChoiceInAnyCase) { EXPECT_EQ(typed(choice_index({"cpu", "gpu"}), "GPU"), 1); }

TEST(Codec, TextNeedsNoQuotesOnTheCommandLine) {
  for (const char* words : {"007", "1.50", "2027-01-02", "true", "1 # 2", "a=b", "1,2", "水滴"})
    EXPECT_EQ(typed(text(), words), words);
}

TEST(Assignments, ALetterOfAnyScriptIsPlainText) {
  for (char32_t code = 0xA1; code < 0x3100; code += 7) {
    const std::string text = boost::locale::conv::utf_to_utf<char>(std::u32string{code, U'x'});
    const config::Entries entries = config::parse_assignment(fmt::format("key=1,{}", text));
    ASSERT_EQ(entries.size(), 1);
    EXPECT_EQ(entries[0].typed, fmt::format("1,{}", text));
  }
}

}  // namespace
}  // namespace camtrig::test
