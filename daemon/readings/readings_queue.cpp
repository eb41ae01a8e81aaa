#include "daemon/readings/readings_queue.hpp"

#include "daemon/readings/readings_table.hpp"

namespace camtrig {

void ReadingsQueue::add(const FrameReport& frame) {
  if (std::exchange(seen_settings_, frame.settings_number) != frame.settings_number) {
    const std::string old = std::exchange(header_, readings_header(frame.rules));
    header_is_sent_ &= old == header_;
  }
  gather_readings(frame, UtcTime{}, row_);
  if (cells_.write_available() < row_.size() + 2 || (!header_is_sent_ && !headers_.push(header_))) {
    ++dropped_;
    return;
  }
  if (!std::exchange(header_is_sent_, true)) cells_.push(0);
  row_.insert(row_.begin(), static_cast<double>(row_.size()));
  cells_.push(row_.data(), row_.size());
}

void ReadingsQueue::drain(const std::function<void(const std::string&)>& on_header,
                          const std::function<void(std::span<const double>)>& on_row) {
  std::vector<double> row;
  for (std::size_t left = cells_.read_available(); left > 0; left -= 1 + row.size()) {
    row.resize(static_cast<std::size_t>(cells_.front()));
    cells_.pop();
    cells_.pop(row.data(), row.size());
    if (row.empty()) {
      headers_.consume_one(on_header);
    } else {
      on_row(row);
    }
  }
}

}  // namespace camtrig
