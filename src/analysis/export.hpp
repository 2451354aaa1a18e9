#pragma once

#include "analysis/check.hpp"

namespace tdmacheck::analysis {

enum class checker : std::uint8_t { uppaal, tchecker };

/// The configured protocol and its invariant, for another checker. The same input gives the same bytes.
std::string exported(const tdma::configuration& config, const protocol_model& protocol, checker to,
                     const budget& limits);

} // namespace tdmacheck::analysis
