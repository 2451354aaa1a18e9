#pragma once

#include <string_view>

namespace tdmacheck::render {

/// The text of explore.js.
extern const std::string_view explore_script;
/// The texts of sequence.js and sequence.css.
extern const std::string_view sequence_script;
extern const std::string_view sequence_style;

} // namespace tdmacheck::render
