#include "support/xml.hpp"

#include <charconv>
#include <cstdint>

namespace tdmacheck {
namespace {

bool is_void(std::string_view number) {
  const bool hexadecimal = number.starts_with('x');
  number.remove_prefix(hexadecimal ? 1 : 0);
  std::uint32_t code = 0; // Stays 0 if the number is too large.
  const char* end = std::from_chars(number.begin(), number.end(), code, hexadecimal ? 16 : 10).ptr;
  return end != number.begin() && end != number.end() && *end == ';' &&
         (code == 0 || (code >= 0xD800 && code <= 0xDFFF) || code > 0x10FFFF);
}

} // namespace

std::optional<std::size_t> find_void_reference(std::string_view xml) {
  for (std::size_t k = xml.find("&#"); k != std::string_view::npos; k = xml.find("&#", k + 2))
    if (is_void(xml.substr(k + 2)))
      return k;
  return std::nullopt;
}

} // namespace tdmacheck
