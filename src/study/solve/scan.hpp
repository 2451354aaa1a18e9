#pragma once

#include "protocol/definition.hpp"

namespace tdmacheck::study {

/// Solves for a parameter or constant of a user's model. Nothing says that its safe values are an interval,
/// so each is tried. `original` is the protocol of the call, of which `solved` may be an edited copy.
/// Its files are `trace` and `trace-above`.
protocol::answer solve_by_scan(const protocol::definition& solved, const protocol::definition& original,
                               const std::string& what, const protocol::request& asked);

} // namespace tdmacheck::study
