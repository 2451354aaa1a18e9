#pragma once

#include "protocol/definition.hpp"

namespace tdmacheck::study {

/// The monotone parameters, then the design tasks.
std::vector<std::string> solvable(const protocol::definition& solved);

/// For a parameter, its files are `trace` and `trace-above`.
protocol::answer solve(const protocol::definition& solved, const std::string& what,
                       const protocol::request& asked);

} // namespace tdmacheck::study
