#pragma once

#include <span>
#include <string>
#include <vector>

namespace tdmacheck::protocol {

/// For the head of an exported model: a line for each node whose name is not its number.
std::vector<std::string> comments_on_names(std::span<const std::string> names);

} // namespace tdmacheck::protocol
