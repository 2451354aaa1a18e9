#pragma once

#include "formats/uppaal_xml.hpp"

namespace tdmacheck::formats {

/// XML, XTA or TChecker's format, told apart by how the text begins.
model_file read_model(const model::source& file);

} // namespace tdmacheck::formats
