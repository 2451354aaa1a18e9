#pragma once

#include "protocol/definition.hpp"

namespace tdmacheck::study {

/// Is this configuration safe? Its file is `trace`.
protocol::answer check(const protocol::definition& checked, const protocol::request& asked);

/// The configuration for another checker. Its file is `out`; the data has it as `model`.
protocol::answer export_model(const protocol::definition& checked, const protocol::request& asked);

} // namespace tdmacheck::study
