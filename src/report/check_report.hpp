#pragma once

#include "analysis/check.hpp"
#include "report/rendering.hpp"

namespace tdmacheck::report {

inline constexpr std::array<std::string_view, 3> assumptions{
    "no message is lost", "the links are fixed and symmetric", "all nodes start synchronised"};

/// The network and its timing in two lines.
std::string describe(const tdma::configuration& config);

/// What every verdict assumes, and how the input was read.
std::string assumptions_text(const tdma::notes& remarks);

std::string render(const analysis::check_result& result, const tdma::notes& remarks, style as);

} // namespace tdmacheck::report
