#pragma once

#include <string_view>

namespace tdmacheck {

enum class verdict { safe, unsafe, unknown };

constexpr std::string_view name_of(verdict value) {
  return value == verdict::safe ? "safe" : value == verdict::unsafe ? "unsafe" : "unknown";
}

} // namespace tdmacheck
