#pragma once

#include "analysis/check.hpp"
#include "report/rendering.hpp"

namespace tdmacheck::report {

inline constexpr std::array<std::string_view, 3> assumptions{
    "no message is lost", "the links are fixed and symmetric", "all nodes start synchronised"};

/// What a verdict assumes. Those above are properties of the shipped model, which an edited one need not
/// have.
std::vector<std::string> assumptions_for(const std::optional<std::string>& edited_model);

/// The network and its timing in two lines.
std::string describe(const gmac::configuration& config);

/// What a verdict assumes, and how the input was read.
std::string assumptions_text(const notes& remarks,
                             const std::optional<std::string>& edited_model = std::nullopt);

std::string render(const analysis::check_result& result, const notes& remarks, style as);

} // namespace tdmacheck::report
