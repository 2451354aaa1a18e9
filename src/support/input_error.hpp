#pragma once

#include <fmt/core.h>

#include <stdexcept>
#include <utility>

namespace tdmacheck {

/// Something the user must change: bad input, or a construct that is not supported.
class input_error : public std::runtime_error {
public:
  template <class... Args>
  explicit input_error(fmt::format_string<Args...> format, Args&&... args)
      : std::runtime_error(fmt::format(format, std::forward<Args>(args)...)) {}
};

} // namespace tdmacheck
