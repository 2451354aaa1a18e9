#pragma once

#include "document/result.hpp"

namespace tdmacheck::render {

/// For a terminal, and so without what is only for a reviewer.
std::string as_text(const document::result& shown);

} // namespace tdmacheck::render
