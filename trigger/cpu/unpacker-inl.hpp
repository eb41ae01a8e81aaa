#if defined(CAMTRIG_UNPACKER_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CAMTRIG_UNPACKER_INL
#undef CAMTRIG_UNPACKER_INL
#else
#define CAMTRIG_UNPACKER_INL
#endif

#include <array>

#include "trigger/cpu/strip-inl.hpp"
#include "trigger/plan.hpp"

HWY_BEFORE_NAMESPACE();
namespace camtrig::HWY_NAMESPACE {

/// Turns strips of packed pixels into strips of words.
///
/// Each 16-byte block of a vector is given the 10 or 12 bytes of 8 pixels, and each lane the two
/// bytes that hold its pixel. Multiplying, which is a shift that differs from lane to lane, then
/// lines their bits up.
class Unpacker {
 public:
  explicit Unpacker(const FrameLayout& layout)
      : packing_(layout.packing),
        bits_(layout.bits),
        stride_(hwy::RoundUpTo(layout.width + lanes<Word>, lanes<Word>)),
        words_(stride_ * tile_side) {
    for (int lane = 0; lane < lanes<Word>; ++lane) {
      const int first_quad = static_cast<int>(packed_bytes(packing_, lane / 8 * 8) / 4);
      quads_[lane / 2] = first_quad + lane / 2 % 4;
      const Source source = source_of(lane);
      byte_pairs_[2 * lane] = source.low_byte - 4 * first_quad;
      byte_pairs_[2 * lane + 1] = source.high_byte - 4 * first_quad;
      factors_[lane] = 1 << source.shift;
    }
  }

  /// Unpacks the tiles under `part`. The result holds until the next call.
  Strip<std::uint16_t> unpack(Strip<std::uint8_t> packed, Region part) {
    const auto quads = hn::SetTableIndices(d32, quads_.data());
    const auto byte_pairs = hn::LoadU(d8, byte_pairs_.data());
    const auto factors = hn::LoadU(d, factors_.data());
    const int bits = bits_;
    const bool bit_stream = is_bit_stream();
    const int left = part.x / tile_side * tile_side;
    const int left_byte = static_cast<int>(packed_bytes(packing_, left));
    const int step = static_cast<int>(packed_bytes(packing_, lanes<Word>));

    for (int y = part.y; y < part.bottom(); ++y) {
      Word* row = &words_[(y - packed.top) * stride_];
      for (int x = left, byte = left_byte; x < part.right(); x += lanes<Word>, byte += step) {
        const auto blocks = hn::TableLookupLanes(hn::BitCast(d32, packed.load(byte, y)), quads);
        const auto pairs = hn::BitCast(d, hn::TableLookupBytes(blocks, byte_pairs));
        hn::StoreU(bit_stream ? hn::ShiftRightSame(pairs * factors, 16 - bits)
                              : join_gige(pairs, factors, bits - 8),
                   d, row + x);
      }
    }
    return {.bytes = reinterpret_cast<const std::uint8_t*>(words_.data()),
            .stride = stride_ * sizeof(Word),
            .top = packed.top,
            .full_scale = static_cast<Word>((1 << bits) - 1)};
  }

 private:
  using Word = std::uint16_t;
  static constexpr auto d = tag<Word>;
  static constexpr auto d8 = tag<std::uint8_t>;
  static constexpr auto d32 = tag<std::int32_t>;

  /// The bytes of a row that hold a pixel, and the left shift that the two need as one word.
  struct Source {
    int low_byte;
    int high_byte;
    int shift;
  };

  bool is_bit_stream() const { return packing_ == Packing::lsb10 || packing_ == Packing::lsb12; }

  Source source_of(int x) const {
    if (is_bit_stream()) return {x * bits_ / 8, x * bits_ / 8 + 1, 16 - bits_ - x * bits_ % 8};
    const int shared = x / 2 * 3 + 1;
    return x % 2 == 0 ? Source{shared, shared - 1, 4} : Source{shared, shared + 1, 0};
  }

  /// GigE Vision keeps a pixel's top 8 bits in a byte, and the rest in half of a shared one.
  static HWY_INLINE Vec<Word> join_gige(Vec<Word> pairs, Vec<Word> factors, int low_bits) {
    const auto low = hn::ShiftRight<4>(pairs * factors) & hn::Set(d, (1 << low_bits) - 1);
    return hn::ShiftLeftSame(hn::ShiftRight<8>(pairs), low_bits) | low;
  }

  Packing packing_;
  int bits_;
  std::size_t stride_;
  AlignedVector<Word> words_;
  std::array<std::int32_t, lanes<std::int32_t>> quads_{};
  std::array<std::uint8_t, lanes<std::uint8_t>> byte_pairs_{};
  std::array<Word, lanes<Word>> factors_{};
};

}  // namespace camtrig::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
