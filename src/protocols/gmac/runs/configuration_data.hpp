#pragma once

#include "protocols/gmac/configuration.hpp"

#include <nlohmann/json_fwd.hpp>

namespace tdmacheck::gmac {

/// The whole configuration under the keys of a configuration file. A topology that came from a file is
/// spelled out as `names`, `links` and `weak`, so that the result stands alone.
nlohmann::ordered_json to_json(const configuration& config);

/// The reverse, for the trace in `file`. Only an extended trace can have faults.
configuration configuration_from(const nlohmann::json& config, const std::filesystem::path& file,
                                 bool is_extended);

using node_ids = std::unordered_map<std::string, node_id>;
node_id find_node(const node_ids& ids, const nlohmann::json& name, std::string_view where);

} // namespace tdmacheck::gmac
