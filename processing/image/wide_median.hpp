#pragma once

#include <opencv2/core.hpp>

namespace camtrig::image {

/// cv::medianBlur for frames of words, which that takes only up to a size of 5. It may work in
/// place.
void wide_median(const cv::Mat& frame, cv::Mat& result, int size);

}  // namespace camtrig::image
