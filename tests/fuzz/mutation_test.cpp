#include <random>

#include "tests/fuzz/target.hpp"
#include "tests/support/checks.hpp"

namespace camtrig::test {
namespace {

TEST(Fuzz, ADamagedFileGivesFramesOrAnError) {
  std::mt19937 random(1);
  for (const std::string& seed : seeds()) {
    EXPECT_EQ(parse(seed) > 0, seed[0] != video_containers);
    // Zeros are mostly padding.
    std::vector<std::size_t> places;
    for (std::size_t at = 1; at < seed.size(); ++at)
      if (seed[at] != 0 || seed[at - 1] != 0) places.push_back(at);
    for (int round = 0; round < 200; ++round) {
      std::string input = seed;
      for (int change = 0; change <= round % 3; ++change)
        input[places[random() % places.size()]] = static_cast<char>(random());
      if (round % 5 == 0) input.resize(random() % input.size());
      EXPECT_NO_THROW(parse(input)) << testing::PrintToString(input);
    }
  }
}

}  // namespace
}  // namespace camtrig::test
