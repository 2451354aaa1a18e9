#pragma once

#include "document/picture.hpp"

namespace tdmacheck::render {

/// The patterns and arrowheads that the pictures of a page share.
std::string svg_definitions();
/// With its legend below it.
std::string as_svg(const document::picture& drawn);

} // namespace tdmacheck::render
