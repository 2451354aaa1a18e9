#include "render/html/markup.hpp"

#include <fmt/core.h>

namespace tdmacheck::render {

std::string escaped(std::string_view text) {
  constexpr std::string_view special = "<>&\"'";
  std::string result;
  for (const char letter : text) {
    if (special.find(letter) != std::string_view::npos)
      result += fmt::format("&#{};", int{letter});
    else
      result += letter;
  }
  return result;
}

} // namespace tdmacheck::render
