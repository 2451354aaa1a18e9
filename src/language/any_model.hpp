#pragma once

#include "language/uppaal/xml.hpp"

namespace tdmacheck::language {

enum class model_format : std::uint8_t { xml, xta, tchecker };

/// Told by how the text begins.
model_format format_of(const source& file);

model_file read_model(const source& file);

} // namespace tdmacheck::language
