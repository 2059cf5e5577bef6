// How C++ values become JavaScript's.
#pragma once

#include <emscripten/val.h>

#include <initializer_list>
#include <ranges>
#include <span>
#include <string>
#include <type_traits>
#include <utility>

#include "shared/base/clock.h"

namespace statecraft {

using Js = emscripten::val;

/// A property of an object, from anything that Embind converts.
struct Property {
  template <typename Value>
  Property(const char* property_name, Value&& content)
      : name(property_name), value(std::forward<Value>(content)) {}

  const char* name;
  Js value;
};

inline Js ObjectOf(std::initializer_list<Property> properties) {
  Js object = Js::object();
  for (const Property& it : properties) object.set(it.name, it.value);
  return object;
}

template <typename Range, typename Convert = std::identity>
Js ArrayOf(const Range& items, Convert convert = {}) {
  Js array = Js::array();
  for (int index = 0; const auto& item : items) array.set(index++, std::invoke(convert, item));
  return array;
}

/// A typed array over the module's memory, with no copy. It lasts until the next call into the
/// module.
template <std::ranges::contiguous_range Range>
Js ViewOf(const Range& numbers) {
  return Js(emscripten::typed_memory_view(std::ranges::size(numbers), std::ranges::data(numbers)));
}

/// From performance.now().
inline Time TimeOf(double milliseconds) {
  return Time(std::chrono::hours(24) + FromSeconds(milliseconds / 1000));
}

}  // namespace statecraft
