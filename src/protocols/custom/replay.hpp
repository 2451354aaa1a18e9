#pragma once

#include "protocol/definition.hpp"

namespace tdmacheck::custom {

/// Whether the trace carries its own model, and so belongs to no protocol.
bool is_model_trace(const nlohmann::json& trace);

protocol::answer replay_model_trace(const nlohmann::json& trace, const std::filesystem::path& file,
                                    const protocol::request& asked);

} // namespace tdmacheck::custom
