#include "protocol/node_comments.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace tdmacheck::protocol {

std::vector<std::string> comments_on_names(std::span<const std::string> names) {
  std::vector<std::string> comments;
  // As a JSON string in ASCII, no name can end its comment.
  for (std::size_t i = 0; i < names.size(); ++i)
    if (names[i] != std::to_string(i))
      comments.push_back(fmt::format(
          "Node {} is {}.", i,
          nlohmann::json(names[i]).dump(-1, ' ', true, nlohmann::json::error_handler_t::replace)));
  return comments;
}

} // namespace tdmacheck::protocol
