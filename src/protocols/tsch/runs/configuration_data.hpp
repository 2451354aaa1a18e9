#pragma once

#include "protocols/tsch/configuration.hpp"

#include <nlohmann/json_fwd.hpp>

namespace tdmacheck::tsch {

using node_ids = std::unordered_map<std::string, node_id>;

/// The `config` of a trace or a result. It spells out the network, so it needs no other file.
nlohmann::ordered_json to_json(const configuration& config);
/// Reads what `to_json` wrote. A missing key or a wrong type throws the JSON library's exception.
configuration configuration_from(const nlohmann::json& written, const std::string& file);

/// The node of that name, which may be written as a whole number.
node_id node_named(const nlohmann::json& name, const node_ids& ids, std::string_view where);

} // namespace tdmacheck::tsch
