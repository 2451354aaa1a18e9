#pragma once

#include "protocol/definition.hpp"

namespace tdmacheck::gmac {

/// The work of `replay` on a trace of the protocol.
protocol::answer replay_trace(const nlohmann::json& written, const std::filesystem::path& file,
                              const protocol::request& asked);

} // namespace tdmacheck::gmac
