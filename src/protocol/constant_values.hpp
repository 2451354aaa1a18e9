#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string_view>

namespace tdmacheck::protocol {

/// What one configuration makes of its model's global constants, without the model being built.
struct constant_values {
  /// `cell` counts an array's elements row by row, and is 0 for a number. Nothing where the model's own
  /// definition applies.
  std::function<std::optional<std::int64_t>(std::string_view name, std::size_t cell)> at;
  /// Configurations that share this have the same arrays.
  std::shared_ptr<const void> arrays;
};

} // namespace tdmacheck::protocol
