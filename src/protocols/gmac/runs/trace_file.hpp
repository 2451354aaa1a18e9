#pragma once

#include "protocols/gmac/runs/trace.hpp"

#include <nlohmann/json_fwd.hpp>

namespace tdmacheck::gmac {

/// The whole configuration under the keys of a configuration file. A topology that came from a file is
/// spelled out as `names` and `links`, so that the result stands alone.
nlohmann::ordered_json to_json(const configuration& config);

/// One step, or one clock, a line.
std::string to_text(const trace& run);
trace trace_from(const nlohmann::json& document, const std::filesystem::path& file);

} // namespace tdmacheck::gmac
