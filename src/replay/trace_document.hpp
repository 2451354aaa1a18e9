#pragma once

#include <nlohmann/json_fwd.hpp>

#include <filesystem>

/// What all kinds of trace file have in common.
namespace tdmacheck::replay {

inline constexpr int trace_format = 1;
/// For what the first cannot say. A trace has the lowest format that can hold it.
inline constexpr int extended_trace_format = 2;

/// Parses a trace file, and checks its format number. An ordered object would take quadratic time.
nlohmann::json read_trace_document(const std::filesystem::path& file);

/// `object[key]`, refused unless it is an integer of 64 bits.
std::int64_t integer_at(const nlohmann::json& object, const char* key, std::string_view where);

} // namespace tdmacheck::replay
