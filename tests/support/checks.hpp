#pragma once

#include <gmock/gmock.h>
#include <rapidcheck.h>

#include <string>

#include "core/error.hpp"

namespace camtrig::test {

/// A value from `low` to `high`, both included, inside a property. Unlike RapidCheck's own range
/// it spans them from the first case on.
template <class T>
T pick(T low, T high) {
  return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange<T>(low, high + 1));
}

/// Fails the current test unless `property` holds on random cases.
template <class Property>
void expect_property(Property&& property) {
  EXPECT_TRUE(rc::check(std::forward<Property>(property)));
}

/// The message of the `Thrown` that `action` throws, or "" if it throws none.
template <class Thrown = Error, class Action>
std::string error_of(Action&& action) {
  try {
    action();
  } catch (const Thrown& error) {
    return error.what();
  }
  return "";
}

}  // namespace camtrig::test
