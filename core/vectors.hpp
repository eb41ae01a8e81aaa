#pragma once

// Plain loops and GCC's vector types, compiled for each width of vector register. Unlike Highway's
// code, what runs here may be the very templates that a GPU runs.

namespace camtrig {

template <class Number, int Lanes>
struct VectorOf {
  // NOLINTNEXTLINE(modernize-use-using): in a template, GCC drops the attribute from an alias
  typedef Number Type __attribute__((vector_size(Lanes * sizeof(Number))));
};

template <class Number, int Lanes>
using Vector = VectorOf<Number, Lanes>::Type;

/// `run` does `body` with all that it calls compiled for vectors of so many bytes.
template <int Bytes>
struct Vectors {
  static constexpr int bytes = Bytes;

  [[gnu::flatten, gnu::noinline]] static void run(auto body) { body(); }
};

#ifdef __x86_64__
template <>
struct Vectors<32> {
  static constexpr int bytes = 32;

  [[gnu::flatten, gnu::noinline, gnu::target("avx2,fma,bmi,bmi2")]] static void run(auto body) {
    body();
  }
};

template <>
struct Vectors<64> {
  static constexpr int bytes = 64;

  [[gnu::flatten, gnu::noinline,
    gnu::target("avx512bw,avx512dq,avx512vl,fma,bmi,bmi2")]] static void
  run(auto body) {
    body();
  }
};
#endif

/// Returns `use(Vectors<N>{})` for the widest that this processor has, up to `most_bytes`.
auto with_vectors(auto use, [[maybe_unused]] int most_bytes = 64) {
#ifdef __x86_64__
  if (most_bytes >= 64 && __builtin_cpu_supports("x86-64-v4")) return use(Vectors<64>{});
  if (most_bytes >= 32 && __builtin_cpu_supports("x86-64-v3")) return use(Vectors<32>{});
#endif
  return use(Vectors<16>{});
}

/// Does `body`, whose plain loops are compiled for each width.
void vectorised(auto body) {
  with_vectors([&](auto vectors) { vectors.run(body); });
}

}  // namespace camtrig
