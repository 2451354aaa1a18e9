#pragma once

#include "language/uppaal/xml.hpp"

namespace tdmacheck::language {

/// XML, XTA or TChecker's format, told apart by how the text begins.
model_file read_model(const source& file);

} // namespace tdmacheck::language
