#pragma once

#include <optional>

#include "config/schema.hpp"
#include "processing/defectogram/filter.hpp"

namespace camtrig::defectogram {

struct Settings {
  struct Raw {
    enum class Order : std::uint8_t { rows, columns };

    std::optional<int> rows;
    std::optional<int> columns;
    int bits = 8;
    Order order = Order::rows;
    int header = 0;
  };

  Mode mode = Mode::conservative;
  std::optional<double> full_scale;
  Raw raw;
  bool passes = false;
  bool mask = false;
  bool picture = false;
  bool echoes = false;

  void declare(const config::Section& section);
};

}  // namespace camtrig::defectogram
