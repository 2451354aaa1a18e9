#pragma once

#include "document/result.hpp"

namespace tdmacheck::render {

/// One file that loads nothing and runs nothing.
std::string as_html(const document::result& shown);

} // namespace tdmacheck::render
