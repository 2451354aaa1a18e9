#pragma once

#include "analysis/check.hpp"

namespace tdmacheck::analysis {

enum class checker : std::uint8_t { uppaal, tchecker };

/// How the shipped model says who hears whom. Left to choose, a large, sparse network gets lists.
enum class link_form : std::uint8_t { automatic, matrix, lists };

/// The configured protocol and its invariant, for another checker. The same input gives the same bytes.
std::string exported(const tdma::configuration& config, const protocol_model& protocol, checker to,
                     const budget& limits, link_form links = link_form::automatic);

} // namespace tdmacheck::analysis
