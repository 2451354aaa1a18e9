#pragma once

#include "document/result.hpp"

namespace tdmacheck::render {

/// One file that loads nothing. It is complete without its one script, which lets the reader explore a graph.
std::string as_html(const document::result& shown);

} // namespace tdmacheck::render
