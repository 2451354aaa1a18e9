#pragma once

#include <pugixml.hpp>

#include <string>

namespace tdmacheck::network {

/// Refuses text that is not well-formed, with the line.
pugi::xml_document parse_xml(const std::string& text, const std::string& file);

/// "file:3" for an offset in the text, to begin a message.
std::string place_in(const std::string& text, std::ptrdiff_t offset, const std::string& file);

} // namespace tdmacheck::network
