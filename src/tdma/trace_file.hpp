#pragma once

#include "tdma/trace.hpp"

#include <nlohmann/json_fwd.hpp>

namespace tdmacheck::tdma {

inline constexpr int trace_format = 1;
/// For what the first cannot say. A trace has the lowest format that can hold it.
inline constexpr int extended_trace_format = 2;

/// The whole configuration under the keys of a configuration file. A topology that came from a file is
/// spelled out as `names` and `links`, so that the result stands alone.
nlohmann::ordered_json to_json(const configuration& config);

/// One step, or one clock, a line.
std::string to_text(const trace& run);
trace trace_from(const nlohmann::json& document, const std::filesystem::path& file);

/// Parses a trace file of any kind, and checks its format number. An ordered object would take quadratic
/// time.
nlohmann::json read_trace_document(const std::filesystem::path& file);

/// `object[key]`, refused unless it is an integer of 64 bits.
std::int64_t integer_at(const nlohmann::json& object, const char* key, std::string_view where);

} // namespace tdmacheck::tdma
