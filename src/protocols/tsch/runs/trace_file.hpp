#pragma once

#include "protocols/tsch/runs/trace.hpp"

#include <nlohmann/json_fwd.hpp>

namespace tdmacheck::tsch {

/// A file lists each correction as a step of its own, unless that would take more steps than this.
inline constexpr std::int64_t max_listed_steps = 1'000'000;

std::string file_text(const trace& run);
/// Refuses what is not a trace. Whether it is a run of the model is for `replay` to say.
trace trace_from(const nlohmann::json& document, const std::filesystem::path& file);

} // namespace tdmacheck::tsch
