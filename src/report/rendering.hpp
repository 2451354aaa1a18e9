#pragma once

#include <nlohmann/json_fwd.hpp>

#include <string>

namespace tdmacheck::report {

using json = nlohmann::ordered_json;

enum class style : std::uint8_t { text, data };

std::string dumped(const json& value);
std::string render_error(std::string_view message);

} // namespace tdmacheck::report
