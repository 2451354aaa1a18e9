#pragma once

#include <string_view>

namespace tdmacheck {

std::string_view version();

} // namespace tdmacheck
