#pragma once

#include <string_view>

namespace tdmacheck::render {

/// The text of explore.js.
extern const std::string_view explore_script;

} // namespace tdmacheck::render
