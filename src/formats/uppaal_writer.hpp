#pragma once

#include "model/instance.hpp"

#include <span>

namespace tdmacheck::formats {

/// A model that was read from XTA, as UPPAAL's XML, with the `given` constants in place of its own and with
/// one query. Declarations and labels keep their text, comments included.
std::string write_xml(const language::syntax::document& written, const model::network& net,
                      const model::constants& given, std::string_view query,
                      std::span<const std::string> comments);

} // namespace tdmacheck::formats
