#include "network/readers/xml_text.hpp"

#include "support/settings.hpp"
#include "support/xml.hpp"

#include <algorithm>

namespace tdmacheck::network {

pugi::xml_document parse_xml(const std::string& text, const std::string& file) {
  if (const auto reference = find_void_reference(text))
    throw input_error("{}: a character reference stands for no character",
                      place_in(text, static_cast<std::ptrdiff_t>(*reference), file));
  pugi::xml_document document;
  if (const pugi::xml_parse_result parsed = document.load_string(text.c_str()); !parsed)
    throw input_error("{}: this is not well-formed XML: {}", place_in(text, parsed.offset, file),
                      parsed.description());
  return document;
}

std::string place_in(const std::string& text, std::ptrdiff_t offset, const std::string& file) {
  const auto end = text.begin() + std::clamp<std::ptrdiff_t>(offset, 0, std::ssize(text));
  return fmt::format("{}:{}", file, 1 + std::count(text.begin(), end, '\n'));
}

} // namespace tdmacheck::network
