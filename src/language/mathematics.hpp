#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

namespace tdmacheck::language {

/// An operator or a built-in function on doubles.
struct math_function {
  enum class yield : std::uint8_t { real, integer, boolean };

  std::string_view name;
  std::size_t arity;
  /// It ignores the arguments past its arity. An integer result is still to be checked and truncated.
  double (*compute)(double, double, double);
  yield result = yield::real;
};

/// A place in `math_functions()`.
using math_id = std::uint8_t;

/// The built-in functions by their names, and the operators by their signs.
std::span<const math_function> math_functions();
std::optional<math_id> find_math_function(std::string_view name);

} // namespace tdmacheck::language
