#pragma once

#include <string>
#include <string_view>

namespace tdmacheck::render {

/// Text that stays text, in an element or a quoted attribute.
std::string escaped(std::string_view text);

} // namespace tdmacheck::render
