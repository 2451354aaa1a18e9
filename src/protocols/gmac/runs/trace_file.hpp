#pragma once

#include "protocols/gmac/runs/configuration_data.hpp"
#include "protocols/gmac/runs/trace.hpp"

#include <nlohmann/json_fwd.hpp>

namespace tdmacheck::gmac {

/// One step, or one clock, a line.
std::string to_text(const trace& run);
trace trace_from(const nlohmann::json& document, const std::filesystem::path& file);

} // namespace tdmacheck::gmac
