#include <fmt/format.h>

#include <fstream>

#include "formats/frame_reader.hpp"
#include "tests/analyser/backends.hpp"
#include "tests/cli/program.hpp"
#include "tests/defectogram/rail.hpp"

namespace camtrig::test {
namespace {

using defectogram::Mode;
using namespace std::string_literals;

std::string bare(const Matrix& matrix, int sample_bytes = 1) {
  const std::vector<std::byte> bytes = matrix.bytes(sample_bytes, matrix.columns);
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

Matrix turned(const Matrix& matrix) {
  Matrix result{matrix.columns, matrix.rows};
  for (int y = 0; y < matrix.rows; ++y)
    for (int x = 0; x < matrix.columns; ++x) result.at(x, y) = matrix.at(y, x);
  return result;
}

Matrix read_image(const std::filesystem::path& path) {
  const auto reader = open_reader(path);
  std::vector<std::uint8_t> pixels(reader->info().layout.bytes());
  reader->read(std::as_writable_bytes(std::span(pixels)));
  return {
      reader->info().layout.height, reader->info().layout.width, {pixels.begin(), pixels.end()}};
}

class ScanFiles : public testing::Test {
 protected:
  Words filter(const std::string& input, const std::string& out) const {
    return {"run", "defectogram", dir / input, "--out", dir / out, "--force"};
  }

  std::string filtered_text(const std::string& text) const {
    write_file(dir / "in.txt", text);
    answer(filter("in.txt", "out.csv"));
    return read_file(dir / "out.csv");
  }

  TempDir dir;
};

TEST_F(ScanFiles, TextIsReadAsSpreadsheetsAndMatlabSaveIt) {
  std::string utf16 = "\xff\xfe";
  for (const char letter : "40\t0\t0\t77\r\n0\t50\t0\t0\r\n0\t0\t60\t0\r\n"s)
    utf16 += {letter, '\0'};
  for (const std::string& text : {
           "40,0,0,77\n0,50,0,0\n0,0,60,0"s,
           "\xef\xbb\xbf\"40\",\"0\",\"0\",\"77\",,\r\n0, 50, 0, 0,,\r\n,,,,,\r\n0,0,60,0,,\r\n"s,
           "sep=;\rScan 7;;;;\r;a;b;c;d\r;40,0;0;0;77\r;0;50;0;0\r;0;0;60;0\r"s,
           "% rail\n   4.0000000e+01   0   0   7.7e+01\n 0 5e1 0 0\n 0 0 +60 0\n\n"s,
           utf16,
       })
    EXPECT_EQ(filtered_text(text), "40,0,0,0\n0,50,0,0\n0,0,60,0\n") << text;
}

TEST_F(ScanFiles, LongTextIsReadInEachEncoding) {
  const Matrix scan = Rail(400, 3).scan;
  const auto text_of = [](const Matrix& matrix, const char* line_end) {
    std::string text;
    for (auto row = matrix.values.begin(); row != matrix.values.end(); row += matrix.columns)
      text += fmt::format("{}{}", fmt::join(row, row + matrix.columns, ","), line_end);
    return text;
  };
  std::string utf16 = "\xfe\xff";
  for (const char letter : text_of(scan, "\r\n")) utf16 += {'\0', letter};
  const std::string wanted = text_of(plain_filter(scan, Mode::conservative), "\n");
  for (const std::string& text : {text_of(scan, "\r"), utf16})
    EXPECT_TRUE(filtered_text(text) == wanted);
}

TEST_F(ScanFiles, RowOrColumnNumbersGetAWarning) {
  const std::map<std::string, std::string> warnings{
      {"0,1,2,3,4,5,6,7\n9,9,9,9,9,9,9,9\n", "first row counts up"},
      {"1 9\n2 9\n3 9\n4 9\n5 9\n6 9\n7 9\n8 9\n", "first column counts up"}};
  for (const auto& [text, warning] : warnings) {
    write_file(dir / "in.txt", text);
    EXPECT_THAT(run(camtrig(filter("in.txt", "out.csv"))).err, HasSubstr(warning));
  }
}

TEST_F(ScanFiles, KeptFractionsComeOutAsTheyWentIn) {
  EXPECT_EQ(filtered_text("0,123456789;0,5;0,25;0\n0;0;0;0,9\n0;0;0;0\n0;0;0;0\n0,8;0;0;0\n"),
            "0.123456789,0.5,0.25,0\n0,0,0,0\n0,0,0,0\n0,0,0,0\n0,0,0,0\n");
}

TEST_F(ScanFiles, WhatIsNoScanIsRefusedWithItsCause) {
  const std::map<std::string, std::string> causes{
      {"1,2,3\n4,5\n", "in.txt:2: this row has 2 numbers"},
      {"1,2,3\r\n4,,6\r\n", "in.txt:2: column 2"},
      {"l,2,3\n4,5,6\n", "in.txt:1: column 1"},
      {",0,1\n0,5,6\n1,7,8\n", "no row or column numbers"},
      {"#DIV/0!,3\n1,2\n", "in.txt:1: column 1"},
      {"1,NaN\n", "0 for a missing sample"},
      {"1,-2\n", "envelope"},
      {"1.234;56\n", "thousands"},
      {"only words\n", "no rows of numbers"},
      {"", "is empty"},
      {"\1\2\3\4", "raw.rows"},
      {"P5 200000000 400000 255\n1", "truncated"}};
  for (const auto& [text, cause] : causes) {
    write_file(dir / "in.txt", text);
    expect_refusal(camtrig(filter("in.txt", "out.png")), 1, cause);
  }
  expect_refusal(camtrig(filter("in.txt", "out.png"), {"raw.rows=7"}), 2, "not 7 rows by");
  expect_refusal(camtrig(filter("in.txt", "out.jpg")), 2, "saved as .png");
  EXPECT_FALSE(exists(dir / "out.png"));
}

TEST_F(ScanFiles, RawSamplesGoByRowsOrColumns) {
  Matrix scan = Rail(300, 1).scan;
  for (int& value : scan.values) value *= 16;
  const Matrix wanted = plain_filter(scan, Mode::conservative, 4095);
  write_file(dir / "in", "BM!" + bare(scan, 2));
  answer(filter("in", "out.raw"), {"raw={columns=300,bits=12,header=3}"});
  EXPECT_TRUE(read_file(dir / "out.raw") == bare(wanted, 2));
  write_file(dir / "in", bare(turned(scan), 2));
  answer(filter("in", "out.raw"), {"raw={rows=180,bits=12,order='columns'}"});
  EXPECT_TRUE(read_file(dir / "out.raw") == bare(turned(wanted), 2));
}

TEST_F(ScanFiles, ImagesLongerThanAFrameAreReadAndWrittenAsFfmpegDoes) {
  for (const int size : {1, 2}) {
    Matrix scan{7, 40'001};
    std::mt19937 random(size);
    for (int& value : scan.values) value = random() % 9 == 0 ? random() % (1 << 8 * size) : 1;
    const std::string wanted = bare(plain_filter(scan, Mode::four_pass), size);
    write_file(dir / "in.raw", bare(scan, size));
    const std::string pixels = size == 1 ? "gray" : "gray16le";
    for (const auto& [type, packing] :
         {std::pair("png", "raw"), {"pgm", "raw"}, {"tif", "raw"}, {"tif", "lzw"}}) {
      const std::string in = dir / ("in."s + type);
      const std::string out = dir / ("out."s + type);
      run({"ffmpeg", "-y", "-f", "rawvideo", "-pix_fmt", pixels, "-s", "40001x7", "-i",
           dir / "in.raw", "-compression_algo", packing, in});
      answer(filter(in, out), {"mode=four_pass"});
      EXPECT_TRUE(run({"ffmpeg", "-i", out, "-f", "rawvideo", "-pix_fmt", pixels, "-"}).out ==
                  wanted)
          << type << packing << size;
    }
  }
}

TEST_F(ScanFiles, AKilometreTakesLittleMemory) {
  std::ofstream(dir / "in.pgm") << "P5 1000000 180 255\n";
  resize_file(dir / "in.pgm", file_size(dir / "in.pgm") + 180'000'000);
  const Outcome outcome = run(camtrig(filter("in.pgm", "out.png")));
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_LT(outcome.peak_kilobytes, 120'000);
}

TEST_F(ScanFiles, EchoesAreListedWithPlaceLengthSlopeAndPeak) {
  Matrix scan{60, 60};
  for (const int i : {0, 1, 3, 4}) scan.at(40 - 2 * i, 18 + i) = 90 + i % 2;
  for (int i = 0; i < 3; ++i) scan.at(50, 5 + i) = 200;
  for (int i = -3; i <= 3; ++i) scan.at(20 - 3 * std::abs(i), 40 + i) = 70;
  scan.at(3, 3) = 255;
  write_file(dir / "in.pgm", "P5 60 60 255\n" + bare(scan));
  const json result = answer(filter("in.pgm", "o.png"), {"echoes=true", "picture=true"});
  EXPECT_EQ(
      read_file(dir / "o_echoes.csv"),
      "column,row,length,height,slope,peak,peak_column,peak_row,samples\n"
      "5,50,3,1,0.000,200,5,50,3\n18,32,5,9,-2.000,91,19,38,4\n37,11,7,10,0.000,70,37,11,7\n");
  EXPECT_EQ(result.at("dropped"), 1);
  const Matrix picture = read_image(result.at("preview").get<std::string>());
  EXPECT_EQ(picture.at(3, 3), 255);
  EXPECT_GT(picture.at(64 + 50, 5), 3 * picture.at(64 + 3, 3));
}

TEST_F(ScanFiles, EveryPinAndHoleOfTheRealScansIsKept) {
  using Places = std::vector<std::pair<int, int>>;
  const std::map<std::string, Places> holes{
      {"copper_block.png",
       {{38, 59},
        {52, 75},
        {66, 90},
        {80, 105},
        {95, 120},
        {110, 135},
        {125, 151},
        {139, 167},
        {153, 183},
        {167, 199},
        {182, 214},
        {197, 229},
        {211, 245},
        {225, 260},
        {239, 276}}},
      {"pins_and_holes.png",
       {{30, 134}, {49, 212}, {69, 296}, {88, 385}, {20, 573}, {40, 629}, {60, 683}, {80, 736}}}};
  for (const auto& [name, places] : holes) {
    const auto path = public_data("ultrasound/" + name);
    if (!path) GTEST_SKIP() << "no public data";
    answer(filter(*path, "out.png"));
    const Matrix before = read_image(*path);
    const Matrix after = read_image(dir / "out.png");
    for (const auto& [x, y] : places)
      for (int i = 0; i < 15; ++i)
        EXPECT_EQ(after.at(y + i / 5 - 1, x + i % 5 - 2), before.at(y + i / 5 - 1, x + i % 5 - 2))
            << name << " at " << x << ", " << y;
  }
}

using DefectogramStage = OnEachBackend;
CAMTRIG_ON_EACH_BACKEND(DefectogramStage);

TEST_P(DefectogramStage, SavesEachPassAndTheMask) {
  const TempDir dir;
  const Matrix scan = Rail(450, 2).scan;
  write_file(dir / "in.pgm", "P5 450 180 255\n" + bare(scan));
  const json result = answer({"run", "defectogram", dir / "in.pgm", "--out", dir / "o.tif",
                              "--backend", on_gpu() ? "both" : "cpu"},
                             {"mode=four_pass", "passes=true", "mask=true"});
  EXPECT_EQ(result.value("identical", false), on_gpu());
  const std::string stem = dir / (on_gpu() ? "o_gpu" : "o");
  for (int pass = 1; pass <= 4; ++pass)
    EXPECT_TRUE(read_image(fmt::format("{}_pass{}.tif", stem, pass)) ==
                plain_filter(scan, Mode::four_pass, 255, pass));
  Matrix mask = read_image(stem + ".tif");
  EXPECT_TRUE(mask == plain_filter(scan, Mode::four_pass));
  for (int& value : mask.values) value = value > 0 ? 255 : 0;
  EXPECT_TRUE(read_image(stem + "_mask.png") == mask);
}

}  // namespace
}  // namespace camtrig::test
