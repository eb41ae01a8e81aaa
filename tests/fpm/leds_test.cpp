#include "processing/fpm/input/leds.hpp"

#include <algorithm>

#include "tests/support/checks.hpp"
#include "tests/support/files.hpp"

namespace camtrig::test {
namespace {

using namespace fpm;
using namespace std::string_literals;
using testing::ElementsAre;
using testing::FieldsAre;
using testing::HasSubstr;

std::vector<Led> table(const std::string& text) {
  const TempDir dir;
  write_file(dir / "leds.csv", text);
  return read_led_table(dir / "leds.csv");
}

std::string as_utf16(const std::string& ascii) {
  std::string wide = "\xFF\xFE";
  for (const char letter : ascii) wide += {letter, '\0'};
  return wide;
}

TEST(LedTable, ReadsWhatSpreadsheetsSave) {
  for (
      const std::string& text : {
          "frame,x_mm,y_mm,exposure\n0,-4,0.35,1200\n1,4.125,0,2.5\n"s,
          "\xEF\xBB\xBF\"Frame\",\"X (mm)\",\"Y (mm)\",\"Exposure (ms)\"\r\n1,4.125,0,2.5\r\n0,-4,0.35,1200"s,
          "sep=;\r\nBoard 2\r\n\r\nx_mm;y_mm;exposure;note\r\n-4;0,35;1200;a, b\r\n;;;\r\n4,125;0;2,5;\r\n"s,
          "exposure, y, x, frame,\r1.2E+03, 0.35, −4, 0.0,\r \r2.5, 0, +4.125, 1.0,\r"s,
          "x,y,exposure\n(mm),(mm),us\n-4,\"0,35\",1200\n\"4,125\",0,\"2,5\"\n"s,
          as_utf16("x_mm\ty_mm\texposure\r\n-4\t0.35\t1200\r\n4.125\t0\t2.5\r\n"),
      }) {
    SCOPED_TRACE(text);
    EXPECT_THAT(table(text), ElementsAre(FieldsAre(0, Point{-4, 0.35}, 1200),
                                         FieldsAre(1, Point{4.125, 0}, 2.5)));
  }
}

TEST(LedTable, TakesACommaInAPositionAsDecimal) {
  EXPECT_EQ(table("x_mm;y_mm\n-2,000;2,000\n2,125;2,000\n").at(1).mm, (Point{2.125, 2}));
}

TEST(LedTable, NamesWhatItCannotRead) {
  for (const auto& [text, cause] : std::vector<std::pair<std::string, std::string>>{
           {"", "no row of titles"},
           {"x_um,y_um\n0,0\n4000,0\n", "no row of titles with x_mm"},
           {"PK\3\4", "Save it as CSV"},
           {"x_mm,y_mm\n", "lists 0 LEDs"},
           {"x_mm,y_mm\r\n0,0\r\n4,NaN\r\n", "row 3: y_mm is \"NaN\""},
           {"x_mm,y_mm\n0,0\n4\n", "row 3: y_mm is \"\""},
           {"x_mm,y_mm\n0,0\n4,0,35\n", "more cells than titles"},
           {"x_mm;y_mm;exposure\n0;0;1,200\n4;0;900\n", "no marks between thousands"},
           {"x_mm;y_mm;exposure\n0;0,5;1.200\n4;0;900\n", "no marks between thousands"},
           {"x_mm,y_mm,exposure\n0,0,1\n4,0,0\n", "row 3: exposure is \"0\""},
           {"frame,x_mm,y_mm\n0,0,0\n0.5,4,0\n", "a whole number"},
           {"frame,x_mm,y_mm\n3,0,0\n3,4,0\n", "frame 3 twice"},
       })
    EXPECT_THAT(error_of([&] { table(text); }), HasSubstr(cause));
}

std::vector<Point> positions(int columns, int rows, LedOrder order) {
  std::vector<Point> points;
  for (const Led& led : led_grid(columns, rows, 2, order)) points.push_back(led.mm);
  return points;
}

TEST(LedGrid, FollowsItsOrder) {
  using Points = std::vector<Point>;
  EXPECT_EQ(positions(3, 2, LedOrder::raster),
            (Points{{-2, -1}, {0, -1}, {2, -1}, {-2, 1}, {0, 1}, {2, 1}}));
  EXPECT_EQ(positions(3, 2, LedOrder::snake),
            (Points{{-2, -1}, {0, -1}, {2, -1}, {2, 1}, {0, 1}, {-2, 1}}));
  EXPECT_EQ(positions(3, 3, LedOrder::spiral),
            (Points{{0, 0}, {2, 0}, {2, 2}, {0, 2}, {-2, 2}, {-2, 0}, {-2, -2}, {0, -2}, {2, -2}}));
}

TEST(LedGrid, SpiralsThroughEachLedOnce) {
  for (int side = 2; side < 20; ++side) {
    const std::vector<Point> spiral = positions(side, side, LedOrder::spiral);
    EXPECT_TRUE(std::ranges::is_permutation(spiral, positions(side, side, LedOrder::raster)));
    for (std::size_t i = 1; i < spiral.size(); ++i)
      EXPECT_EQ((spiral[i] - spiral[i - 1]).length(), 2);
  }
}

}  // namespace
}  // namespace camtrig::test
