#pragma once

#include <string>

namespace tdmacheck {

/// 32 hexadecimal digits that tell one text from another.
std::string digest(const std::string& text);

} // namespace tdmacheck
