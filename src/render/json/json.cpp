#include "render/json/json.hpp"

#include <nlohmann/json.hpp>

namespace tdmacheck::render {
namespace {

std::string one_line(const document::value& data) {
  return data.dump(-1, ' ', false, document::value::error_handler_t::replace) + "\n";
}

} // namespace

std::string as_json(const document::result& shown) { return one_line(shown.data()); }

std::string error_as_json(std::string_view message) { return one_line({{"error", message}}); }

} // namespace tdmacheck::render
