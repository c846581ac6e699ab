#pragma once

#include <napi.h>

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/stroke.h"

namespace flickmux {

// A sparse array can claim four billion items at no cost to its maker.
inline constexpr std::uint32_t kMaxListLength = 100'000;

// A list that is left out is empty. Reading an item may run a getter, so borrow no buffer before.
inline std::vector<Napi::Value> toList(Napi::Value value, const std::string& what) {
  if (value.IsUndefined()) return {};
  if (!value.IsArray() || value.As<Napi::Array>().Length() > kMaxListLength) {
    throw Napi::TypeError::New(value.Env(), what + " must be a list of at most " +
                                                std::to_string(kMaxListLength) + " items");
  }
  const auto array = value.As<Napi::Array>();
  std::vector<Napi::Value> items(array.Length());
  for (std::uint32_t index = 0; index < items.size(); ++index) {
    items[index] = array.Get(index);
  }
  return items;
}

// The memory of a typed array, until JavaScript next runs. Nothing unless it has that very type,
// which the wrapper classes do not check. This is also one call, where they make four.
template <typename Element, napi_typedarray_type wanted>
std::optional<std::span<Element>> borrow(Napi::Value value) {
  napi_typedarray_type type{};
  std::size_t length = 0;
  void* data = nullptr;
  const napi_status status =
      napi_get_typedarray_info(value.Env(), value, &type, &length, &data, nullptr, nullptr);
  if (status != napi_ok || type != wanted) return std::nullopt;
  return std::span(static_cast<Element*>(data), length);
}

inline Stroke toStroke(Napi::Value value) {
  const auto numbers = borrow<double, napi_float64_array>(value);
  if (!numbers || numbers->size() % 3 != 0) {
    throw Napi::TypeError::New(value.Env(), "a stroke must be a Float64Array of x, y, ms triples");
  }
  return {reinterpret_cast<const Point*>(numbers->data()), numbers->size() / 3};
}

}  // namespace flickmux
