#pragma once

#include "proof/result.hpp"
#include "proof/script.hpp"

#include <span>

namespace tdmacheck::proof {

/// Has the explorer evaluate `claims`, which the solver has proved, on an instance that the solver says meets
/// `assumptions`. The two share the typed tree and nothing after it. It takes about a second at most, and
/// throws std::logic_error, as a defect of the program, if they disagree.
opinion second_opinion(const script& proof, std::span<const fact* const> assumptions,
                       std::span<const fact* const> claims, const model::constants& instance,
                       const budget& limits);

} // namespace tdmacheck::proof
