#pragma once

#include "document/result.hpp"

namespace tdmacheck::render {

/// One object on one line.
std::string as_json(const document::result& shown);
std::string error_as_json(std::string_view message);

} // namespace tdmacheck::render
