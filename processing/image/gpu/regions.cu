// Connected pixels, for components and for Canny's weak edges. A label is the place of another
// pixel of the region, and in the end of its first; places go on from frame to frame.

#include "processing/image/gpu/grid.cuh"

namespace camtrig::image::kernels {
namespace {

constexpr int unlabelled = -1;

__device__ int root_of(const volatile int* labels, int place) {
  for (int next = labels[place]; next != place; next = labels[place]) place = next;
  return place;
}

/// Labels only ever fall, so a link that another thread overwrote is made again further up.
__device__ void join(int* labels, int a, int b) {
  while ((a = root_of(labels, a)) != (b = root_of(labels, b))) {
    const int high = max(a, b);
    b = min(a, b);
    a = atomicMin(&labels[high], b);
    if (a == high) return;
  }
}

/// The lanes of a warp are 32 neighbours in a row. Calls `visit(y, place, is_set, before, after)`,
/// with the number of set pixels that adjoin this one on either side among them.
__device__ void each_in_runs(const auto& s, auto is_set, auto visit) {
  const int lane = threadIdx.x % 32;
  for (int y = s.top; y < min(s.top + strip_rows, s.height); ++y) {
    const int place = y * s.width + s.x;
    const bool set = s.x < s.width && is_set(place);
    const unsigned long long gaps = ~__ballot_sync(~0U, set) | 1ULL << 32;
    const int before = lane - 32 + __clz(static_cast<unsigned>(gaps) & ((1U << lane) - 1));
    if (s.x < s.width) visit(y, s.start + place, set, before, __ffsll(gaps >> (lane + 1)) - 1);
  }
}

struct LabelRuns {
  int* labels;

  __device__ void operator()(const auto& s) const {
    each_in_runs(
        s, [&](int place) { return s.from[place] != 0; },
        [&](int, int place, bool set, int before, int) {
          labels[place] = set ? place - before : unlabelled;
        });
  }
};

/// Two runs are joined only where they first touch.
struct JoinRuns {
  int* labels;

  __device__ void operator()(const auto& s) const {
    s.each([&](int i, int place) {
      if (s.from[place] == 0) return;
      const auto is_set = [&](int dx, int dy) {
        return s.x + dx >= 0 && s.x + dx < s.width && s.top + i + dy >= 0 &&
               s.from[place + dy * s.width + dx] != 0;
      };
      const auto join_with = [&](int dx, int dy) {
        join(labels, s.start + place, s.start + place + dy * s.width + dx);
      };
      const bool left = is_set(-1, 0);
      if (left && threadIdx.x % 32 == 0) join_with(-1, 0);
      if (is_set(0, -1)) {
        if (!left || !is_set(-1, -1)) join_with(0, -1);
      } else {
        if (!left && is_set(-1, -1)) join_with(-1, -1);
        if (!is_set(1, 0) && is_set(1, -1)) join_with(1, -1);
      }
    });
  }
};

struct Flatten {
  int* labels;

  __device__ void operator()(const auto& s) const {
    s.each([&](int, int place) {
      if (s.from[place] != 0) labels[s.start + place] = root_of(labels, s.start + place);
    });
  }
};

void label(const Pass& pass, int* labels) {
  launch(pass, LabelRuns{labels});
  launch(pass, JoinRuns{labels});
  launch(pass, Flatten{labels});
}

/// A component's row in the table is the mark of its first pixel.
struct NumberComponents {
  const int* labels;
  int* marks;
  int* count;

  __device__ void operator()(const auto& s) const {
    s.each([&](int, int place) {
      if (labels[s.start + place] == s.start + place) marks[s.start + place] = atomicAdd(count, 1);
    });
  }
};

enum class Phase { start, measure, clear_small };

template <Phase P>
struct Tabulate {
  const int* labels;
  const int* marks;
  Component* table;
  int least_area;

  __device__ void operator()(const auto& s) const {
    each_in_runs(
        s, [&](int place) { return s.from[place] != 0; },
        [&](int y, int place, bool set, int before, int after) {
          Component* row = set ? &table[marks[labels[place]]] : nullptr;
          if (P == Phase::start && labels[place] == place) *row = {place, s.x, s.x, y};
          if (P == Phase::measure && set && before == 0) add_run(*row, s.x, y, after + 1);
          if (P == Phase::clear_small)
            s.to[place - s.start] = set && row->area >= least_area ? s.from[place - s.start] : 0;
        });
  }

  __device__ static void add_run(Component& component, int x, int y, int length) {
    atomicMin(&component.left, x);
    atomicMax(&component.right, x + length - 1);
    atomicMax(&component.bottom, y);
    atomicAdd(&component.area, length);
    atomicAdd(&component.sum_x, length * (2ULL * x + length - 1) / 2);
    atomicAdd(&component.sum_y, 1ULL * length * y);
  }
};

/// Marks each pixel with its gradient's size, times 4, plus its direction: 0 across, 1 down and to
/// the right, 2 down, 3 down and to the left.
struct MarkGradients {
  int* marks;
  int shift;

  __device__ void operator()(const auto& s) const {
    s.template each_window<3, Border::repeat>([&](auto w, int place) {
      int levels[3][3];
      for (int i = 0; i < 9; ++i) levels[i / 3][i % 3] = w[i / 3][i % 3] >> shift;
      const int2 slope = sobel(levels);
      const int across = abs(slope.x);
      const int down = abs(slope.y);
      constexpr int one = 1 << 15;
      constexpr int tan_22_5 = 13573;
      int direction = (slope.x ^ slope.y) < 0 ? 3 : 1;
      if (down * one < across * tan_22_5) direction = 0;
      if (down * one > across * (tan_22_5 + 2 * one)) direction = 2;
      marks[s.start + place] = 4 * (across + down) + direction;
    });
  }
};

constexpr int weak = 1;
constexpr int strong = 2;

/// Keeps the crests. Along a row or a column, the first of two equal pixels is one.
struct FindCrests {
  const int* marks;
  Canny canny;

  __device__ void operator()(const auto& s) const {
    s.each([&](int i, int place) {
      const int mark = marks[s.start + place];
      const int size = mark / 4;
      const int dx = mark % 4 < 2 ? 1 : 2 - mark % 4;
      const int dy = mark % 4 > 0;
      const auto beside = [&](int side) {
        const int x = s.x + side * dx;
        const int y = s.top + i + side * dy;
        return x >= 0 && x < s.width && y >= 0 && y < s.height
                   ? marks[s.start + y * s.width + x] / 4
                   : 0;
      };
      const bool is_crest = size > canny.low && size > beside(-1) && size >= beside(1) + mark % 2;
      s.to[place] = !is_crest ? 0 : size > canny.high ? strong : weak;
    });
  }
};

constexpr int has_strong = -1;

struct MarkStrongRegions {
  const int* labels;
  int* marks;

  __device__ void operator()(const auto& s) const {
    s.each([&](int, int place) {
      if (s.from[place] == strong) marks[labels[s.start + place]] = has_strong;
    });
  }
};

struct DrawEdges {
  const int* labels;
  const int* marks;

  __device__ void operator()(const auto& s) const {
    s.each([&](int, int place) {
      const int label = labels[s.start + place];
      s.to[place] = label != unlabelled && marks[label] == has_strong ? s.full_scale : 0;
    });
  }
};

}  // namespace

void canny(const Pass& pass, const Canny& canny, int* labels, int* marks) {
  launch(pass, MarkGradients{marks, canny.shift});
  launch(pass, FindCrests{marks, canny});
  Pass crests = pass;
  crests.from = pass.to;
  label(crests, labels);
  launch(crests, MarkStrongRegions{labels, marks});
  launch(pass, DrawEdges{labels, marks});
}

void label_components(const Pass& pass, int* labels, int* marks, int* count) {
  gpu::check(cudaMemsetAsync(count, 0, sizeof(int), pass.stream), "clear memory");
  label(pass, labels);
  launch(pass, NumberComponents{labels, marks, count});
}

void measure_components(const Pass& pass, const int* labels, const int* marks, int least_area,
                        Component* table) {
  launch(pass, Tabulate<Phase::start>{labels, marks, table});
  launch(pass, Tabulate<Phase::measure>{labels, marks, table});
  launch(pass, Tabulate<Phase::clear_small>{labels, marks, table, least_area});
}

}  // namespace camtrig::image::kernels
