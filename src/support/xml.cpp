#include "support/xml.hpp"

#include <charconv>
#include <cstdint>

namespace tdmacheck {
namespace {

bool is_void(std::string_view number) {
  constexpr std::uint32_t first_surrogate = 0xD800;
  constexpr std::uint32_t last_surrogate = 0xDFFF;
  constexpr std::uint32_t last_code_point = 0x10FFFF;
  int base = 10;
  if (number.starts_with('x')) {
    base = 16;
    number.remove_prefix(1);
  }
  std::uint32_t code = 0; // Stays 0 if the number is too large.
  const char* end = std::from_chars(number.begin(), number.end(), code, base).ptr;
  return end != number.begin() && end != number.end() && *end == ';' &&
         (code == 0 || (code >= first_surrogate && code <= last_surrogate) || code > last_code_point);
}

} // namespace

std::optional<std::size_t> find_void_reference(std::string_view xml) {
  for (std::size_t k = xml.find("&#"); k != std::string_view::npos; k = xml.find("&#", k + 2))
    if (is_void(xml.substr(k + 2)))
      return k;
  return std::nullopt;
}

} // namespace tdmacheck
