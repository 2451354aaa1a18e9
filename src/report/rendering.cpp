#include "report/rendering.hpp"

#include <nlohmann/json.hpp>

namespace tdmacheck::report {

std::string dumped(const json& value) {
  return value.dump(-1, ' ', false, json::error_handler_t::replace) + "\n";
}

std::string render_error(std::string_view message) { return dumped({{"error", message}}); }

} // namespace tdmacheck::report
